from fewer.outbox.lanes import Buffer

__all__ = ["Buffer"]

"""The accessibility checker. Load `AXE` in a page, then evaluate `VIOLATIONS`."""

from tests.servers import CHECKOUT

AXE = CHECKOUT / "node_modules/axe-core/axe.min.js"
VIOLATIONS = """async () => (await axe.run()).violations.map(
    found => [found.id, found.nodes.slice(0, 3).map(node => node.html)])"""
OVERFLOW = "Math.max(0, document.documentElement.scrollWidth - innerWidth)"

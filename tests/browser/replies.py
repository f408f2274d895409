"""The real server's replies, changed on their way to a tab."""

from fewer import Response


def edit_replies(device, prefix, edit):
    """`edit(url, body)` changes the body of each read under `prefix`, batched or not. It may
    return a status, with which the read fails. Returns the list of the URLs that were read."""
    read = []

    def edited(url, status, body):
        if not url.startswith(prefix):
            return status, body
        read.append(url)
        failure = edit(url, body)
        return (failure, {"detail": "The server is busy."}) if failure else (status, body)

    def answer(request):
        reply = device.http.request(request.method, request.url, json=request.body)
        body, headers = reply.json(), dict(reply.headers)
        if request.url != "/api/batch":
            return Response(*edited(request.url, reply.status_code, body), headers)
        for sent, part in zip(request.body["requests"], body["responses"], strict=True):
            part["status"], part["body"] = edited(sent["url"], part["status"], part["body"])
        return Response(reply.status_code, body, headers)

    device.answer = answer
    return read

"""A poller on a dedicated event loop, as inside a server."""

import asyncio
import threading

from stream.sources.feeds.poller import poll_feeds


class PollerThread:
    def __init__(self, feeds, *, allow_private=False):
        self.documents = []
        self.sink_error = None
        """The exception that the sink raises, or None."""
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(
            poll_feeds(feeds, self._collect_documents, allow_private=allow_private)
        )
        self._thread = threading.Thread(
            target=self._loop.run_until_complete, args=(asyncio.wait([self._task]),)
        )
        self._thread.start()

    @property
    def texts(self):
        return sorted(document.text for document in self.documents)

    def stop_polling(self):
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._task.cancel)
            self._thread.join()
            self._loop.close()
            assert self._task.cancelled(), self._task.exception()

    async def _collect_documents(self, documents):
        assert asyncio.get_running_loop() is self._loop
        if self.sink_error:
            raise self.sink_error
        self.documents += documents

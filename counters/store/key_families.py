"""What `reset`, `rebuild`, `restore` and `backup` do with each family of keys.

A family is the start of a key name, after the store's prefix. A key that no list names is derived
from counted text: all three commands replace it, and `backup` copies it.
"""

STORE_ID = "archive:id"
CHECKPOINT = "archive:checkpoint"
ARCHIVE_FILES = "archive:files"
ARCHIVE_LEDGER = "archive:ledger"
ARCHIVE_INDEX = "archive:index"
ARCHIVE_DAMAGED = "archive:damaged"
ARCHIVE_DIGESTS = "archive:digests"
INTERRUPTED_REBUILD = "archive:recounting"
"""Release 0.1.0 rebuilt in place, and set this key until the counts were complete."""
STAGING = "staging"
USES_KAFKA = "kafka"
RELAY_CURSOR = "relayed"
BACKLOG = ("open:live", "open:backfill", "waiting")
TOPICS = "topic:"
DOCUMENT_TOPICS = "topic:documents"
FEEDS = "feeds:"

# The relay's cursor survives so that it expires, which sends `reset` to Kafka's consumers.
_SERVER_STATE = ("hold", RELAY_CURSOR, USES_KAFKA, CHECKPOINT)
_ARCHIVE_STATE = (STORE_ID, ARCHIVE_FILES, ARCHIVE_LEDGER, ARCHIVE_INDEX, ARCHIVE_DAMAGED)

KEPT_BY_RESET = (*_SERVER_STATE, FEEDS)
KEPT_BY_RESTORE = (*_SERVER_STATE, STAGING, DOCUMENT_TOPICS, *BACKLOG)
KEPT_BY_REBUILD = (*KEPT_BY_RESTORE, *_ARCHIVE_STATE, FEEDS, TOPICS, "job:", "attempts")
# Without the change log, subscribers to a restored store get `reset`, as they must.
OMITTED_FROM_BACKUP = (*_SERVER_STATE, STAGING, ARCHIVE_INDEX, "lease", "attempts", "changes")

#!lua flags=allow-oom
-- Record an append to an archive file, if its entry is still A.previous. Return 1 if it is now
-- A.entry.
require_write_access()
require_store_id()
local current = call('HGET', P .. 'archive:ledger', A.name) or ''
if current == A.entry then return 1 end
if current ~= A.previous then return false end
call('SADD', P .. 'archive:files', A.name)
call('HSET', P .. 'archive:ledger', A.name, A.entry)
call('APPEND', P .. 'archive:index:' .. A.name, A.index)
return 1

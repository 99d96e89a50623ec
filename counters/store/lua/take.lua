#!lua flags=allow-oom
-- Delete a worker's finished entries, and claim one from the first of A.streams that has one.
-- A dead or idle worker's entry precedes new ones. Return the stream's index, the id and the value.
local group = A.group
for _, finished in ipairs(A.finished_entries) do
  call('XACK', finished[1], group, finished[2])
  call('XDEL', finished[1], finished[2])
  -- XDEL only marks an entry; trimming frees the memory.
  if call('XLEN', finished[1]) == 0 then call('XTRIM', finished[1], 'MAXLEN', 0) end
end

local function claim_abandoned_entry(stream)
  for _, pending in ipairs(call('XPENDING', stream, group, '-', '+', 1000)) do
    local id, worker, idle = pending[1], pending[2], pending[3]
    if worker == A.worker or idle > A.idle_timeout_ms or not is_worker_alive(worker) then
      local claimed = call('XCLAIM', stream, group, A.worker, 0, id)[1]
      if claimed then return claimed end
    end
  end
end

for index, stream in ipairs(A.streams) do
  if call('EXISTS', stream) == 0 or #call('XINFO', 'GROUPS', stream) == 0 then
    call('XGROUP', 'CREATE', stream, group, 0, 'MKSTREAM')
  end
  if A.prune_consumers then
    for _, consumer in ipairs(call('XINFO', 'CONSUMERS', stream, group)) do
      local name, is_drained = consumer[2], consumer[4] == 0
      if is_drained and not is_worker_alive(name) then
        call('XGROUP', 'DELCONSUMER', stream, group, name)
      end
    end
  end
  if call('XLEN', stream) > 0 then
    local entry = claim_abandoned_entry(stream)
    if not entry then
      local reply = call('XREADGROUP', 'GROUP', group, A.worker, 'COUNT', 1, 'STREAMS', stream, '>')
      entry = reply and reply[1][2][1]
    end
    if entry then return {index, entry[1], entry[2][2]} end
  end
end
return false

#!lua flags=allow-oom
-- Complete a swap. Queued documents stay, and those under the prefix A.source join them.
-- Open messages of sentences ("job/number/part") belong to the replaced counts, and are dropped.
for _, priority in ipairs({'live', 'backfill'}) do
  for _, id in ipairs(call('HKEYS', P .. 'open:' .. priority)) do
    if string.match(id, '/.*/') then close_message(priority, id, {}) end
  end
  local staged = call('HGETALL', A.source .. 'open:' .. priority)
  for i = 1, #staged, 2 do open_message(priority, staged[i], staged[i + 1]) end
end
for _, topic in ipairs(A.topics) do
  for _, entry in ipairs(call('XRANGE', A.source .. topic, '-', '+')) do
    call('XADD', P .. topic, '*', unpack(entry[2]))
  end
end

#!lua
-- Write the claimed lemmas' entries and their changes together.
-- A.resolved are the ids under which the classified lemmas would be listed as dead letters.
if not renew_lease() then return false end
for _, record in ipairs(A.records) do
  local key, lemma, published = P .. 'lexicon:' .. record[1], record[2], record[3]
  if published == '' then call('HDEL', key, lemma) else call('HSET', key, lemma, published) end
end
if #A.changes > 0 then
  local epoch = call('HGET', P .. 'meta', 'epoch')
  local sequence = call('HINCRBY', P .. 'meta', 'sequence', #A.changes) - #A.changes
  for i, change in ipairs(A.changes) do
    local id = string.format('%s-%d', epoch, sequence + i)
    call('XADD', P .. 'changes', id, 'kind', change[1], 'entry', change[2])
  end
  call('XTRIM', P .. 'changes', 'MAXLEN', A.log_length)
end
for method, n in pairs(A.entry_deltas) do
  call('HINCRBY', P .. 'figures', 'entries:' .. method, n)
end
call_in_chunks('SADD', P .. 'stale', A.stale)
if call('EXISTS', P .. 'failed') == 1 then call_in_chunks('HDEL', P .. 'failed', A.resolved) end
call('DEL', P .. 'judging')
return 1

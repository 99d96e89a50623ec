#!lua flags=allow-oom
-- Replace the start of a lemma's occurrence log by its summary.
if not renew_lease() then return false end
for _, fold in ipairs(A.folds) do
  local lemma, length, summary = fold[1], fold[2], fold[3]
  local key = P .. 'sketch:' .. lemma
  call('SET', key, summary .. call('GETRANGE', key, length, -1))
  call('HSET', P .. 'folded', lemma, #summary)
  call('SREM', P .. 'unfolded', lemma)
end
return 1

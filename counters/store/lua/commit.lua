#!lua
-- Count a sentence message atomically. Return 0, without writing, if a sentence is counted already.
require_write_access()
if call('HEXISTS', P .. 'open:' .. A.priority, A.id) == 0 then return 1 end
local seen_prefix = P .. 'seen:' .. A.method .. ':'
for i, bucket in ipairs(A.buckets) do
  if call('SISMEMBER', seen_prefix .. bucket, A.fingerprints[i]) == 1 then return 0 end
end

for i, bucket in ipairs(A.buckets) do call('SADD', seen_prefix .. bucket, A.fingerprints[i]) end

local group = A.method .. ':' .. A.lang
local counts_prefix = P .. 'counts:'
local framed, unframed, urgent, deferred, example_sentences = {}, {}, {}, {}, {}

-- A frame keeps one more example each time its count passes one of these steps.
local steps = A.example_steps
local function store_examples(lemma, candidates, count, increment)
  local index = 0
  for i = 1, #steps do
    if steps[i] > count or index == #candidates then break end
    if steps[i] > count - increment then
      index = index + 2
      example_sentences[candidates[index - 1]] = true
      call('APPEND', P .. 'examples:' .. lemma, candidates[index])
    end
  end
end

-- A log is folded once it has doubled, which keeps the cost of folding linear.
local function append_occurrences(lemma, occurrences)
  local size = call('APPEND', P .. 'sketch:' .. lemma, occurrences)
  if size % A.fold_step < #occurrences then
    if size > 2 * (call('HGET', P .. 'folded', lemma) or 0) then
      call('SADD', P .. 'unfolded', lemma)
    end
  end
end

for _, record in ipairs(A.lemmas) do
  local lemma, counters, candidates = record[1], record[2], record[4]
  local key, peak = counts_prefix .. lemma, 0 -- The highest count that changed significantly.
  for name, increment in pairs(counters) do
    local count = call('HINCRBY', key, name, increment)
    if candidates and candidates[name] then
      store_examples(lemma, candidates[name], count, increment)
      if increment * A.urgent_divisor >= count then peak = math.max(peak, count) end
    end
  end
  if candidates then
    framed[#framed + 1] = lemma
    if record[3] ~= '' then append_occurrences(lemma, record[3]) end
  end
  -- Classification time grows with the counters, and a rare frame barely affects a lemma with many.
  if A.priority == 'live' and peak > 0 and peak * A.urgent_divisor >= call('HLEN', key) then
    urgent[#urgent + 1] = lemma
  elseif candidates then
    deferred[#deferred + 1] = lemma
  else
    unframed[#unframed + 1] = lemma
  end
end
-- A lemma of which only the total has risen needs classifying only if it has earlier frames.
for i, is_framed in ipairs(call_in_chunks('SMISMEMBER', P .. 'framed:' .. group, unframed)) do
  if is_framed == 1 then deferred[#deferred + 1] = unframed[i] end
end
call_in_chunks('SADD', P .. 'framed:' .. group, framed)
call_in_chunks('SADD', P .. 'urgent', urgent)
call_in_chunks('SADD', P .. 'later', deferred)

local origins = {}
for sentence in pairs(example_sentences) do
  if call('HSETNX', P .. 'texts', A.fingerprints[sentence], A.texts[sentence]) == 1 then
    origins[A.document_keys[sentence]] = true
  end
end
for document in pairs(origins) do call('HSETNX', P .. 'origins', document, A.origins[document]) end

call_in_chunks('ZADD', P .. 'forms:' .. A.method, A.forms)
for name, n in pairs(A.corpus_counts) do call('HINCRBY', P .. 'corpus:' .. group, name, n) end
for day, words in pairs(A.words_by_day) do call('HINCRBY', P .. 'days:' .. group, day, words) end
if #A.buckets > 0 then
  call('SADD', P .. 'groups', group)
  call('SADD', P .. 'moved', group)
end
close_message(A.priority, A.id, A.stats)
return 1

-- Candidates from word vectors.

CREATE OR REPLACE FUNCTION from_vector_neighbours(r resources, word text, wanted text[])
RETURNS TABLE (key text, strength float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT n.key, sum(c.forward * n.similarity ^ 4)
    FROM (SELECT c.forward, l.id, v.embedding
          FROM listed_candidates(r, word, wanted) c, lemma_of(r.corpus, c.key) l, vector_of(r, l.id) v
          ORDER BY c.forward * c.backward * l.count DESC, l.id LIMIT 3) c,
         nearest_words(r, c.embedding, wanted, 8) n
    WHERE r.vectors IS NOT NULL AND n.id <> c.id GROUP BY n.key;
END $$;
COMMENT ON FUNCTION from_vector_neighbours IS
    'The neighbours of its likeliest translations';

CREATE OR REPLACE FUNCTION from_context_vector(q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8, span text) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    r resources := q.r;
    p marked_word := q.p;
BEGIN
    RETURN QUERY
    SELECT key, text, similarity, NULL::text FROM nearest_words(r, context_vector(r, q.context), p.pos, 10)
    WHERE r.vectors IS NOT NULL AND NOT jsonb_path_exists(known, '$.*.origin')
      AND NOT jsonb_path_exists(q.offers, '$[*].origin') AND q.drafted IS NULL;
END $$;
COMMENT ON FUNCTION from_context_vector IS
    'For a word with nothing else, the neighbours of its translated context';

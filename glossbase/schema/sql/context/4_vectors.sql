-- The space of word vectors.

CREATE OR REPLACE FUNCTION context_vector(r resources, context context_word[]) RETURNS halfvec LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    -- Rare words and near words count most.
    SELECT l2_normalize(sum(v.embedding::vector * array_fill(
               t.share * greatest(ln(r.tokens / t.count) - 6, 0.1) / sqrt(c.distance),
               ARRAY[vector_dims(v.embedding)])::vector))::halfvec
    FROM unnest(context) c, unnest(c.ids, c.shares, c.counts) t (id, share, count),
         LATERAL (SELECT embedding FROM word_vector WHERE vectors_id = r.vectors AND lemma_id = t.id OFFSET 0) v
$$;
COMMENT ON FUNCTION context_vector IS 'The translated context as one word vector';

CREATE OR REPLACE FUNCTION nearest_words(r resources, target halfvec, wanted text[], most int)
RETURNS TABLE (id int, key text, text text, similarity float8) LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT l.id, l.key, l.text, -v.distance
    FROM (SELECT lemma_id, embedding <#> target AS distance FROM word_vector
          WHERE vectors_id = r.vectors AND target IS NOT NULL AND pos_fits(pos, wanted) ORDER BY 2 LIMIT most) v,
         LATERAL (SELECT * FROM lemma l WHERE l.corpus_id = r.corpus AND l.id = v.lemma_id OFFSET 0) l
$$;
COMMENT ON FUNCTION nearest_words IS 'Nearest neighbours in the space over all words';

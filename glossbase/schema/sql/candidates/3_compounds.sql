-- Compounds: splitting them, and joining translations into them. compound_cuts and joining_forms are
-- twins of the rules in lang/compounds.py.

CREATE OR REPLACE FUNCTION compound_parts(r resources, compound text) RETURNS TABLE (modifier text, head text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT m.key, h.key
    FROM compound_cuts((r).target, compound) cut, lemma_by_key((r).corpus, cut.head) h,
         LATERAL (SELECT stem FROM modifier_stems((r).target, cut.modifier) stem
                  WHERE h.count >= 5 AND pos_fits(h.pos, '{NOUN}') AND length(stem) >= 3 OFFSET 0) s,
         lemma_by_key((r).corpus, s.stem) m
    -- Corpora are full of three-letter scraps such as "ung", so only frequent ones count as words.
    WHERE m.content AND m.count >= 5 AND (length(m.key) > 3 OR m.count >= 100) AND (length(h.key) > 3 OR h.count >= 100)
      -- A word far more frequent than its parts is not made of them: Bildung, Dung.
      AND 20 * least(m.count, h.count) >= coalesce((SELECT count FROM lemma_by_key((r).corpus, compound)), 0)
    ORDER BY m.count::float8 * h.count DESC, m.id, h.id LIMIT 1;
END;
COMMENT ON FUNCTION compound_parts IS 'The split into two lemmas whose frequencies have the greatest product';

CREATE OR REPLACE FUNCTION from_compound_with_neighbour(q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8, span text) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    r resources := q.r;
    p marked_word := q.p;
BEGIN
    RETURN QUERY
    WITH base AS MATERIALIZED (
        SELECT k.key, coalesce((value -> 'forward')::float8, 0) AS forward FROM jsonb_each(known) k,
             LATERAL (SELECT count FROM lemma_of(r.corpus, k.key)
                      WHERE value ->> 'origin' = ANY (coalesce(q.origins, ARRAY[value ->> 'origin']))
                        AND value ->> 'origin' <> 'ending' OFFSET 0) l  -- that would leave out the word's first part
        ORDER BY (coalesce((value -> 'forward')::float8, 0) + 0.003 * coalesce((value -> 'phrases')::float8, 0))
                 * l.count ^ 0.3 DESC, k.key COLLATE "C"
        LIMIT 12
    ), neighbour AS MATERIALIZED (
        -- Of two words side by side, the language says which is the head. In "A of the B", it is A.
        SELECT t.key, t.share, c.lemma AS source,
               array_to_string(p.forms[least(c.place, p.first):greatest(c.place, p.last)], ' ') AS span,
               CASE WHEN c.distance = 1 THEN (c.place > p.last) = (r.source).head_last ELSE false END AS is_head
        FROM unnest(q.context) c, unnest(c.keys, c.shares) t (key, share)
        WHERE c.distance = 1 OR p.forms[p.last + 1] = ANY ((r.source).of_words) AND c.place - p.last IN (2, 3)
                                AND is_stop_word(r, p.forms[c.place - 1])
    )
    SELECT l.key, min(l.text), max(n.share * (b.forward + 0.02)) AS strength, min(n.span)
    FROM neighbour n, base b, joining_forms(r.target, CASE WHEN is_head THEN b.key ELSE n.key END) modifier,
         lemma_by_key(r.corpus, modifier || CASE WHEN is_head THEN n.key ELSE b.key END) l
    WHERE (r.target).compounds AND pos_fits(l.pos, '{NOUN}') AND pos_fits('NOUN', p.pos)
      -- One that the dictionary translates without either word has a meaning of its own: Mahlzeit, dinner time.
      AND (SELECT bool_or(strpos(e.key, p.word) > 0 OR strpos(e.key, n.source) > 0)
           FROM entries(r, l.key, r.target_lang) e) IS NOT FALSE
    GROUP BY l.key ORDER BY strength DESC, l.key COLLATE "C" LIMIT 8;
END $$;
COMMENT ON FUNCTION from_compound_with_neighbour IS
    'Attested compounds of its translations with a neighbour''s: soil test, Bodenprobe';

CREATE OR REPLACE FUNCTION listed_head(r resources, term text) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    words text[] := string_to_array(term, ' ');
    -- In "tip of the blade", it stands before the "of".
    word text := coalesce((SELECT array_to_string(words[:min(i) - 1], ' ') FROM generate_series(2, cardinality(words)) i
                           WHERE words[i] = ANY ((r.source).of_words)), term);
BEGIN
    IF EXISTS (SELECT FROM entries(r, term, r.lang)) THEN RETURN NULL; END IF;
    RETURN (
        SELECT head FROM (
            SELECT word AS head
            UNION ALL SELECT head FROM compound_cuts(r.source, word) WHERE length(head) > 3
            UNION ALL SELECT CASE WHEN (r.source).head_last THEN substr(word, i + 1) ELSE left(word, i - 1) END
            FROM generate_series(2, length(word) - 1) i WHERE substr(word, i, 1) IN ('-', ' ')) heads
        WHERE length(head) > 2 AND EXISTS (SELECT FROM entries(r, head, r.lang)) ORDER BY length(head) DESC LIMIT 1);
END $$;
COMMENT ON FUNCTION listed_head IS 'A compound or a phrase without an entry means roughly what its longest listed head does';

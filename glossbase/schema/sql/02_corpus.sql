-- Corpora and dictionaries as text. OFFSET 0 keeps a lookup an index probe per row, where the planner,
-- which cannot see into arrays, would hash a whole vocabulary.

CREATE OR REPLACE FUNCTION spell(corpus int, words int[], glued smallint[], first int DEFAULT 1, last int DEFAULT 32767)
RETURNS text LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN (
        SELECT coalesce(rtrim(string_agg(
                   (SELECT form FROM word w WHERE w.corpus_id = corpus AND w.id = words[i])
                   || CASE WHEN i = ANY (glued) THEN '' ELSE ' ' END, '' ORDER BY i)), '')
        FROM generate_series(greatest(first, 1), least(last, cardinality(words))) i);
END $$;
COMMENT ON FUNCTION spell IS 'The text of a sentence''s tokens from first to last, spaced as in the original';

CREATE OR REPLACE FUNCTION lemma_ids(corpus int, term text) RETURNS int[] LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    part text;
    found_id int;
    ids int[];
BEGIN
    FOREACH part IN ARRAY string_to_array(term, ' ') LOOP
        SELECT id INTO found_id FROM lemma WHERE corpus_id = corpus AND key = part;
        IF NOT FOUND THEN
            SELECT lemma_id INTO found_id FROM word WHERE corpus_id = corpus AND key = part
            ORDER BY count + 0 DESC LIMIT 1;
            IF NOT FOUND THEN RETURN NULL; END IF;
        END IF;
        ids := ids || found_id;
    END LOOP;
    RETURN ids;
END $$;
COMMENT ON FUNCTION lemma_ids IS
    'The lemma of each word of a folded term, found as a lemma or else as a form; NULL if one is missing';

CREATE OR REPLACE FUNCTION phrase_start(lemmas int[], phrase int[]) RETURNS int LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT min(i) FROM unnest(array_positions(lemmas, phrase[1])) i
        WHERE lemmas[i:i + cardinality(phrase) - 1] = phrase);
COMMENT ON FUNCTION phrase_start IS 'Where a run of ids first occurs in another array, or NULL';

CREATE OR REPLACE FUNCTION occurrences(corpus int, term text, by_form boolean DEFAULT false)
RETURNS TABLE (sentence_id bigint, start int, lemmas int[]) LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path FROM CURRENT SET enable_seqscan = off AS $$
DECLARE
    phrase int[] := lemma_ids(corpus, term);
    parts text[] := string_to_array(term, ' ');
    forms int[];
BEGIN
    IF by_form THEN
        forms := ARRAY(SELECT id FROM word WHERE corpus_id = corpus AND key = parts[1]);
        RETURN QUERY
        SELECT s.id, hit.i, s.lemmas FROM sentence s, LATERAL (
            SELECT i FROM unnest(forms) form, unnest(array_positions(s.words, form)) i
            WHERE NOT EXISTS (
                SELECT FROM generate_series(2, cardinality(parts)) k WHERE parts[k] IS DISTINCT FROM
                    (SELECT key FROM word w WHERE w.corpus_id = corpus AND w.id = s.words[i + k - 1]))
            ORDER BY i LIMIT 1) hit
        WHERE s.corpus_id = corpus AND s.words && forms;
    ELSIF cardinality(phrase) = 1 THEN
        RETURN QUERY SELECT s.id, array_position(s.lemmas, phrase[1]), s.lemmas
        FROM sentence s WHERE s.corpus_id = corpus AND s.lemmas @> phrase;
    ELSIF phrase IS NOT NULL THEN
        RETURN QUERY SELECT * FROM (
            SELECT s.id, phrase_start(s.lemmas, phrase) AS i, s.lemmas
            FROM sentence s WHERE s.corpus_id = corpus AND s.lemmas @> phrase OFFSET 0) hit WHERE i IS NOT NULL;
    END IF;
END $$;
COMMENT ON FUNCTION occurrences IS
    'The sentences with a folded term, by lemma or by form, and where it first stands in each';

CREATE OR REPLACE FUNCTION term_frequency(corpus int, term text, by_form boolean DEFAULT false)
RETURNS bigint LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path FROM CURRENT AS $$
BEGIN
    IF strpos(term, ' ') > 0 THEN
        RETURN (SELECT count(*) FROM occurrences(corpus, term, by_form));
    ELSIF by_form THEN
        RETURN (SELECT coalesce(sum(count), 0) FROM word WHERE corpus_id = corpus AND key = term);
    END IF;
    RETURN coalesce(
        (SELECT count FROM lemma WHERE corpus_id = corpus AND id = (SELECT (lemma_ids(corpus, term))[1])), 0);
END $$;
COMMENT ON FUNCTION term_frequency IS 'Tokens of a folded word, or sentences with a folded phrase';

CREATE OR REPLACE FUNCTION samples(
    corpus int, term text, size int DEFAULT 5000, seed int DEFAULT 0, by_form boolean DEFAULT false)
RETURNS TABLE (sentence_id bigint, start int, lemmas int[]) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT * FROM occurrences(corpus, term, by_form) o ORDER BY hashint8extended(o.sentence_id, seed) LIMIT size;
END;
COMMENT ON FUNCTION samples IS 'A seeded random sample of the sentences with a term (report, 7.1.1)';

CREATE OR REPLACE VIEW sentence_text AS
SELECT c.name AS corpus, s.id AS sentence, s.document_id AS document, spell(s.corpus_id, s.words, s.glued) AS text,
       cardinality(s.words) AS tokens,
       (SELECT d.metadata FROM document d WHERE d.corpus_id = s.corpus_id AND d.id = s.document_id)
           || coalesce(s.metadata, '{}') AS metadata
FROM object c JOIN sentence s ON s.corpus_id = c.id WHERE c.kind = 'corpus';
COMMENT ON VIEW sentence_text IS 'Sentences as text';
COMMENT ON COLUMN sentence_text.metadata IS 'The document''s metadata, overlaid with the sentence''s own';

CREATE OR REPLACE VIEW token AS
SELECT c.name AS corpus, s.id AS sentence, s.document_id AS document, t.position::int, w.form, w.lemma, w.tag, w.pos,
       NOT t.position = ANY (s.glued) AS space_after
FROM object c JOIN sentence s ON s.corpus_id = c.id,
     unnest(s.words) WITH ORDINALITY t (id, position),
     LATERAL (SELECT * FROM word w WHERE w.corpus_id = s.corpus_id AND w.id = t.id OFFSET 0) w
WHERE c.kind = 'corpus';
COMMENT ON VIEW token IS 'One row per token. No index serves a condition on form or lemma here; kwic() uses one';
COMMENT ON COLUMN token.position IS 'Within the sentence, from 1';
COMMENT ON COLUMN token.pos IS 'Universal part of speech; X if unknown';

CREATE OR REPLACE VIEW vocabulary AS
SELECT c.name AS corpus, w.form, w.lemma, w.tag, w.pos, w.count FROM object c JOIN word w ON w.corpus_id = c.id
WHERE c.kind = 'corpus';
COMMENT ON VIEW vocabulary IS 'Each corpus''s distinct words with their counts';

CREATE OR REPLACE VIEW dictionary_entry AS
SELECT d.name AS dictionary, t.lang, t.source, t.target, t.pos, t.probability, t.back_probability, t.headword
FROM object d JOIN translation t ON t.dictionary_id = d.id WHERE d.kind = 'dictionary';
COMMENT ON VIEW dictionary_entry IS 'Dictionary pairs, in both directions';
COMMENT ON COLUMN dictionary_entry.lang IS 'The language of source';
COMMENT ON COLUMN dictionary_entry.source IS 'In lower case: compare it with fold(''Word'')';
COMMENT ON COLUMN dictionary_entry.probability IS 'P(target | source)';
COMMENT ON COLUMN dictionary_entry.back_probability IS 'P(source | target)';

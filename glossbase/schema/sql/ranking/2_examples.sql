-- A sentence that shows a candidate.

CREATE OR REPLACE FUNCTION example(
    r resources, term text, context context_word[] DEFAULT '{}', evidence text[] DEFAULT '{}')
RETURNS text LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    own int[] := lemma_ids(r.corpus, fold(term));
    forms int[];
    strongest int[];
    wanted int[];
    chosen bigint;
    on_subject text;
BEGIN
    SELECT spell(corpus, words, glued) INTO on_subject FROM unnest(r.subject_corpora) corpus,
         LATERAL (SELECT * FROM occurrences(corpus, fold(term), false) LIMIT 30) found,
         LATERAL (SELECT words, glued FROM sentence WHERE corpus_id = corpus AND id = found.sentence_id) s
    ORDER BY abs(cardinality(words) - 14), corpus, found.sentence_id LIMIT 1;
    IF on_subject IS NOT NULL THEN RETURN on_subject; END IF;
    IF own IS NULL THEN RETURN NULL; END IF;
    IF evidence <> '{}' THEN
        forms := first_word_ids(r, term);
        strongest := (SELECT ids FROM unnest(context) WHERE form = evidence[1] LIMIT 1);
        wanted := ARRAY(SELECT unnest(ids) FROM unnest(context) WHERE form = ANY (evidence));
        SELECT id INTO chosen FROM (
            SELECT id, lemmas FROM sentence WHERE corpus_id = r.corpus AND lemmas @> own AND lemmas && strongest
              AND (words && forms AND (cardinality(own) = 1 OR run_start(lemmas, own) IS NOT NULL)) IS TRUE LIMIT 12) s
        WHERE cardinality(lemmas) <= 60  -- a longer one is mostly a list or a table
        ORDER BY (SELECT count(*) FROM unnest(wanted) w WHERE w = ANY (lemmas)) - abs(cardinality(lemmas) - 14) / 15.0 DESC,
                 id LIMIT 1;
    END IF;
    chosen := coalesce(chosen, (profile_of(r, term)).example_id);
    RETURN (SELECT spell(r.corpus, words, glued) FROM sentence WHERE corpus_id = r.corpus AND id = chosen);
END $$;
COMMENT ON FUNCTION example IS
    'A sentence with the term: if possible one on the subject, or else one that also has the evidence''s translations';

-- Frequency, and the dictionary.

CREATE OR REPLACE FUNCTION prior_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    -- Counts are those of 50M tokens: a larger corpus is scaled down, and general frequencies fill up a smaller one.
    -- A phrase has none, so its own rate stands in.
    scale float8 := least(1, 5e7 / (q.r).tokens);
    lacking float8 := greatest(50 - coalesce((q.r).tokens, 0) / 1e6, 0);
    own float8 := (SELECT max(source_frequency) FROM entries(q.r, (q.p).word, (q.r).lang));
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object(
            'frequency', ln(1 + usual),
            'high_frequency', greatest(ln(1 + usual) - 6, 0),
            -- P(source | candidate) mends frequencies that other senses pollute (report, 7.3.1).
            'prior', 0.5 * ln(0.5 + frequency) + ln(0.01 + strength(links, 'backward')),
            'channel', ln(0.01 + strength(links, 'backward')),
            'dictionary', ln(greatest(strength(links, 'forward'), 1e-9)),
            'frequency_gap', abs(ln((0.1 + usual / 50) / (0.1 + CASE WHEN origin = 'reading' THEN (
                SELECT max(source_frequency) FROM entries(q.r, links ->> 'headword', (q.r).lang)) ELSE own END))),
            'general', ln(1 + strength(links, 'general') / 0.1),
            'share', ln(1 + share / 0.01),
            -- Of the corpus's tokens that translate the word, the part that are this candidate.
            'flow', ln(0.003 + share * (usual + 0.5) / (sum(share * (usual + 0.5)) OVER () + 1e-9)))
        FROM unnest(pool) WITH ORDINALITY, LATERAL (
            SELECT scale * frequency + lacking * CASE
                       WHEN key LIKE '% %' THEN coalesce(frequency / ((q.r).tokens / 1e6 + 2), 0)
                       ELSE strength(links, 'general') END AS usual,
                   strength(links, 'share') AS share) c
        ORDER BY ordinality);
END $$;
COMMENT ON FUNCTION prior_features IS 'How likely each candidate is, whatever the context';

CREATE OR REPLACE FUNCTION keyness_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    r resources := q.r;
    -- A corpus by itself is the more likely to be on one subject, the smaller it is.
    own_part float8 := coalesce(1 / (1 + (r.tokens / 2e6) ^ 2), 0);
    tokens float8 := (
        SELECT coalesce(sum((summary -> 'tokens')::float8), 0) FROM object WHERE id = ANY (r.subject_corpora));
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object(
            'keyness', part * ln((1 + seen) / (1 + expected)), 'subject_count', part * ln(1 + seen))
        FROM unnest(pool) WITH ORDINALITY, LATERAL (
            SELECT 1, (SELECT sum(term_frequency(corpus, key)) FROM unnest(r.subject_corpora) corpus)::float8,
                   tokens * greatest(frequency / r.tokens, strength(links, 'general') / 1e6) WHERE tokens > 0
            UNION ALL SELECT own_part, frequency, coalesce(r.tokens, 0) * strength(links, 'general') / 1e6
            WHERE tokens = 0
        ) counts (part, seen, expected) ORDER BY ordinality);
END $$;
COMMENT ON FUNCTION keyness_features IS 'How often the text on the subject has it, and how much more than general text';

CREATE OR REPLACE FUNCTION count_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object('count', ln(0.5 + term_frequency((q.r).corpus, key, q.by_form))) FROM unnest(pool));
END $$;
COMMENT ON FUNCTION count_features IS 'The report''s frequency baseline, by lemma or by form';

CREATE OR REPLACE FUNCTION link_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object(
            'listed', (links ? 'forward')::int,
            'forward', ln(1 + strength(links, 'forward') / 0.01),
            'backward', ln(1 + strength(links, 'backward') / 0.01),
            'word_class', links -> 'word_class', 'marked', links -> 'marked',
            'resemblance', greatest(strength(links, 'resemblance') - 0.3, 0),
            'ending', ln(1 + strength(links, 'ending') / 0.01),
            'inflected', ln(1 + strength(links, 'inflected') / 0.01),
            'abbreviation', (translation ~ '[/.]|^[[:upper:]]{2}' AND (q.p).word ~ '^[^.]{6,}$')::int,
            'governed', ln(1 + strength(links, 'governed') / 0.01),
            'ungoverned', links -> 'ungoverned',
            'governing', (links ? 'governed' AND (q.p).governing LIKE '% ' || (q.p).forms[(q.p).last + 1])::int,
            'phrases', ln(1 + strength(links, 'phrases')),
            'phrase_share', ln(1 + strength(links, 'phrase_share') / 0.02),
            'phrase_back', ln(1 + strength(links, 'phrase_back') / 0.02),
            'multiword', (strpos(key, ' ') > 0 AND key !~ '\.')::int, 'word_form', (links -> 'is_form')::boolean::int,
            CASE origin WHEN 'reading' THEN origin ELSE 'from_' || origin END, 1,
            'no_entry', (q.drafted IS NULL
                AND NOT bool_or(origin IN ('glossary', 'lexicon', 'dictionary', 'gold')) OVER ())::int,
            'phrase_match', (links ? 'phrase')::int,
            'phrase_part', (links ? 'phrase part')::int,
            'compound', ln(1 + strength(links, 'compound') / 0.005),
            'status', CASE WHEN origin <> 'glossary' THEN greatest(strength(links, 'standing'), 0) END,
            'file_order', -rank() OVER (ORDER BY (links -> 'place')::int))
        FROM unnest(pool) WITH ORDINALITY ORDER BY ordinality);
END $$;
COMMENT ON FUNCTION link_features IS 'How strongly the dictionary and the generators link it to the word';

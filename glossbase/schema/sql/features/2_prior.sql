-- Frequency, and the dictionary.

CREATE OR REPLACE FUNCTION prior_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    scale float8 := least(1, 5e7 / (q.r).tokens);  -- the weights were fitted on 50M tokens
    own float8 := (SELECT max(source_frequency) FROM entries(q.r, (q.p).word, (q.r).lang));
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object(
            'frequency', ln(1 + scale * frequency),
            'high_frequency', greatest(ln(1 + scale * frequency) - 6, 0),
            -- P(source | candidate) mends frequencies that other senses pollute (report, 7.3.1).
            'prior', 0.5 * ln(0.5 + frequency) + ln(0.01 + strength(links, 'backward')),
            'channel', ln(0.01 + strength(links, 'backward')),
            'dictionary', ln(greatest(strength(links, 'forward'), 1e-9)),
            'frequency_gap', abs(ln((0.1 + per_million) / (0.1 + own))),
            'general', ln(1 + strength(links, 'general') / 0.1),
            'share', ln(1 + share / 0.01),
            -- Of the corpus's tokens that translate the word, the part that are this candidate.
            'flow', ln(0.003 + share * (frequency + 0.5) / (sum(share * (frequency + 0.5)) OVER () + 1e-9)))
        FROM unnest(pool) WITH ORDINALITY,
             LATERAL (SELECT frequency * 1e6 / (q.r).tokens AS per_million, strength(links, 'share') AS share) c
        ORDER BY ordinality);
END $$;
COMMENT ON FUNCTION prior_features IS 'How likely each candidate is, whatever the context';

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
            'abbreviation', (translation ~ '[/.]|^[[:upper:]]{2}' AND length((q.p).word) > 5)::int,
            'governed', ln(1 + strength(links, 'governed') / 0.01),
            -- Right after the word, a preposition may give it a meaning of its own: look after.
            'phrasal', CASE WHEN origin = 'phrase' AND (q.p).governing = (q.p).word || ' ' || (q.p).forms[(q.p).last + 1]
                            THEN ln(1 + strength(links, 'governed') / 0.01) END,
            'phrases', ln(1 + strength(links, 'phrases')),
            -- Not the one of a noun's entries that the corpus uses most: heart attack.
            'multiword', (strpos(key, ' ') > 0 AND ((q.p).pos[1] = 'NOUN'
                AND frequency >= greatest(max(frequency) FILTER (WHERE links ? 'forward') OVER (), 1)
                AND strength(links, 'forward') >= 0.05) IS NOT TRUE)::int,
            'phrase_match', (links ? 'phrase')::int,
            'phrase_part', (links ? 'phrase part')::int,
            'compound', ln(1 + strength(links, 'compound') / 0.005),
            'status', CASE WHEN origin <> 'glossary' THEN greatest(strength(links, 'standing'), 0) END,
            'file_order', -rank() OVER (ORDER BY (links -> 'place')::int))
        FROM unnest(pool) WITH ORDINALITY ORDER BY ordinality);
END $$;
COMMENT ON FUNCTION link_features IS 'How strongly the dictionary and the generators link it to the word';

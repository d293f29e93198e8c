-- Frequency, and the dictionary.

CREATE OR REPLACE FUNCTION usual_count(tokens float8, key text, frequency bigint, links jsonb) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN least(1, 5e7 / tokens) * frequency + greatest(50 - coalesce(tokens, 0) / 1e6, 0) * CASE
    -- A phrase's general frequency is an estimate, and worth no more than 2M tokens of the corpus.
    WHEN key ~ '[^.] ' THEN (frequency + 2 * strength(links, 'general')) / (coalesce(tokens, 0) / 1e6 + 2)
    ELSE strength(links, 'general') END;
COMMENT ON FUNCTION usual_count IS
    'A candidate''s count in 50M tokens: a larger corpus is scaled down, and general frequencies fill up a smaller one';

CREATE OR REPLACE FUNCTION general_frequency(r resources, word text) RETURNS float8 LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN (SELECT source_frequency FROM entries(r, word, r.lang) WHERE source_frequency IS NOT NULL LIMIT 1);
END $$;
COMMENT ON FUNCTION general_frequency IS 'A source word''s, in a million, if a dictionary and the frequency list have it';

CREATE OR REPLACE FUNCTION prior_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    r resources := q.r;
    own float8 := general_frequency(r, (q.p).word);
    -- What the frequency list lacks is rare, unless it lacks the language.
    rarity float8 := ln(1 + 3 / (0.1 + coalesce(own, (
        SELECT 0 FROM unnest((q.p).lemmas) lemma WHERE general_frequency(r, lemma) IS NOT NULL LIMIT 1))));
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object(
            'frequency', ln(1 + usual),
            'high_frequency', greatest(ln(1 + usual) - 6, 0),
            -- P(source | candidate) mends frequencies that other senses pollute (report, 7.3.1).
            'prior', 0.5 * ln(0.5 + frequency) + ln(0.01 + strength(links, 'backward')),
            'channel', ln(0.01 + strength(links, 'backward')),
            'dictionary', ln(greatest(strength(links, 'forward'), 1e-9)),
            'frequency_gap', abs(ln((0.1 + usual / 50) / (0.1 + CASE
                WHEN links ? 'headword' THEN general_frequency(r, links ->> 'headword')
                WHEN NOT links ? 'phrase' AND origin <> 'compound' THEN own END))),
            'general', ln(1 + strength(links, 'general') / 0.1),
            'rare_entry', CASE origin WHEN 'dictionary' THEN rarity END,
            'share', ln(1 + share / 0.01), 'flow', ln(0.003 + flow), 'high_flow', sqrt(flow))
        FROM (SELECT *,
                     -- Of the corpus's tokens that translate its headword, the part that are this candidate.
                     share * (usual + 0.5)
                     / (sum(share * (usual + 0.5)) OVER (PARTITION BY links -> 'headword') + 1e-9) AS flow
              FROM unnest(pool) WITH ORDINALITY, usual_count(r.tokens, key, frequency, links) usual,
                   strength(links, 'share') share) c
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
DECLARE
    p marked_word := q.p;
    -- The more translations a dictionary has for a verb with the very next word, the more the two are an idiom.
    idiom float8 := (SELECT ln(1 + count(*)) FROM entries(q.r, p.governing, (q.r).lang)
                     WHERE p.pos[1] = 'VERB' AND pos = 'VERB' AND p.governing = p.word || ' ' || p.forms[p.last + 1]);
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object(
            'idiom', CASE WHEN links ? 'governed' THEN idiom END,
            'listed', (links ? 'forward')::int,
            'forward', ln(1 + strength(links, 'forward') / 0.01),
            'backward', ln(1 + strength(links, 'backward') / 0.01),
            'word_class', links -> 'word_class', 'marked', links -> 'marked',
            -- Before a noun, a tagger takes many an adjective for a noun or a name: an Australian firm.
            'attributive', ((q.p).pos[1] = 'NOUN' AND (q.p).tags[(q.p).last + 1] = 'NOUN' AND (
                links ->> 'class' = 'ADJ' OR links -> 'word_class' = '0' AND 'ADJ' = ANY ((q.p).pos)))::int,
            'resemblance', greatest(strength(links, 'resemblance') - 0.3, 0),
            'inflected', ln(1 + strength(links, 'inflected') / 0.01),
            'abbreviation', (translation ~ '[/.]|^[[:upper:]]{2}' AND (q.p).word ~ '^[^.]{6,}$')::int,
            'governed', CASE WHEN origin <> 'phrase' THEN ln(1 + strength(links, 'governed') / 0.01) END,
            'ungoverned', links -> 'ungoverned',
            'phrases', ln(1 + strength(links, 'phrases')),
            'phrase_share', ln(1 + strength(links, 'phrase_share') / 0.02),
            'phrase_back', ln(1 + strength(links, 'phrase_back') / 0.02),
            'multiword', (strpos(key, ' ') > 0 AND key !~ '\.')::int, 'word_form', (links -> 'is_form')::boolean::int,
            'from_' || origin, 1,
            'no_entry', (q.drafted IS NULL
                AND NOT bool_or(origin IN ('glossary', 'lexicon', 'dictionary', 'gold')) OVER ())::int,
            'phrase_match', (links ? 'phrase')::int, 'phrase_forward', ln(1 + strength(links, 'phrase') / 0.01),
            'phrase_part', (links ? 'phrase part')::int,
            'compound', ln(1 + strength(links, 'compound') / 0.005),
            'status', CASE WHEN origin <> 'glossary' THEN greatest(strength(links, 'standing'), 0) END,
            'file_order', -rank() OVER (ORDER BY (links -> 'place')::int))
        FROM unnest(pool) WITH ORDINALITY ORDER BY ordinality);
END $$;
COMMENT ON FUNCTION link_features IS 'How strongly the dictionary and the generators link it to the word';

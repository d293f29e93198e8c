-- A draft translation of the sentence, and which of its words stands for the marked one.
--
-- A draft is an object with `words`, and with `start` and `length`: where its sentence stands in the passage. Like all
-- offsets here, they count the tokens' characters and no spaces, so that they hold however the text is cut.
-- With `is_fuzzy` it translates a similar sentence, and an unlisted word may stand for one that only that has. A word has
--   text, form, pos  its lemma as a dictionary would spell it, its spelling in the draft, and its part of speech
--   keys, parts      what it may be a form of, and the words that it is a compound of; without spaces and hyphens
--   place            its token's number; none for a word that only the engine's other hypotheses have
--   links, votes     by a source token's offset, how much it attends to that token: in the draft, and in all hypotheses

CREATE OR REPLACE FUNCTION squeezed(key text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN translate(key, ' -', '');
COMMENT ON FUNCTION squeezed IS 'A key as the words of a draft have it';

CREATE OR REPLACE FUNCTION drafted_tokens(p marked_word)
RETURNS TABLE (place int, form text, lemma text, tag text, start text, is_marked boolean)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT place::int, form, lemma, tag, start::text, place BETWEEN (p).first AND (p).last FROM (
        SELECT *, sum(length(form)) OVER (ORDER BY place) - length(form) - ((p).draft -> 'start')::int AS start
        FROM unnest((p).forms, (p).lemmas, (p).tags) WITH ORDINALITY u (form, lemma, tag, place)) tokens
    WHERE start BETWEEN 0 AND ((p).draft -> 'length')::int - 1 OR place BETWEEN (p).first AND (p).last;
END;
COMMENT ON FUNCTION drafted_tokens IS 'The tokens of the sentence that the draft translates, with their offsets in it';

CREATE OR REPLACE FUNCTION lexical_links(r resources, p marked_word, words draft_word[])
RETURNS TABLE (place int, number int, is_whole boolean, is_content boolean, share float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH source AS MATERIALIZED (
        SELECT *, (place - min(place) OVER () + 0.5) / count(*) OVER () AS position,
               is_marked OR coalesce(tag IN ('NOUN', 'VERB', 'ADJ'), false) OR NOT is_stop_word(r, form) AS is_content
        FROM drafted_tokens(p)
    ), term AS MATERIALIZED (
        SELECT place, is_content, term, NOT is_marked OR p.first = p.last AS is_whole
        FROM source, unnest(ARRAY[form, lemma]) term
        UNION SELECT p.first, true, term, true FROM unnest(ARRAY[p.word, p.governing]) term
        UNION SELECT place, true, part, false FROM source, compound_cuts(r.source, lemma) cut,
                     LATERAL (SELECT cut.head UNION ALL SELECT modifier_stems(r.source, cut.modifier)) parts (part)
              WHERE length(part) > 3 AND EXISTS (SELECT FROM entries(r, cut.head, r.lang))
    ), meaning AS MATERIALIZED (
        SELECT place, squeezed(token) AS key, is_whole AND token = e.key AS is_whole
        FROM term, LATERAL (
            SELECT key FROM entries(r, term, r.lang)
            UNION ALL SELECT key FROM unnest(r.glossaries) owner, LATERAL (
                SELECT key FROM term_pair WHERE owner_id = owner AND lang = r.lang AND term_key = term OFFSET 0) pair
        ) e, string_to_table(e.key, ' ') token
        WHERE token = e.key OR is_content AND length(token) > 3
        UNION SELECT place, squeezed(form), true FROM source  -- names, numbers and punctuation
    ), spelt AS MATERIALIZED (
        SELECT w.number, key, key = ANY (w.keys) AS is_whole FROM unnest(words) w, unnest(w.keys || w.parts) key
    ), linked AS (
        SELECT place, number, bool_or(is_whole) AS is_whole FROM (
            SELECT place, number, m.is_whole AND s.is_whole FROM meaning m JOIN spelt s USING (key)
            UNION ALL SELECT s.place, w.number, true FROM source s, unnest(words) w
            WHERE CASE WHEN length(s.lemma) > 4 AND w.content AND strpos(fold(w.text), substr(s.lemma, 3, 2)) > 0
                       THEN resemblance(s.lemma, fold(w.text)) > 0.65 END
        ) found (place, number, is_whole) GROUP BY 1, 2
    )
    -- A token with several links shares itself out among them, by how near each is to its own position.
    SELECT l.place, l.number, l.is_whole, s.is_content, (pull / sum(pull) OVER (PARTITION BY l.place))::float8
    FROM linked l JOIN source s USING (place) JOIN unnest(words) w USING (number), LATERAL (
        SELECT exp(-4 * abs(s.position - (w.place - 0.5) / cardinality(words))) / (2 - l.is_whole::int)) near (pull);
END $$;
COMMENT ON FUNCTION lexical_links IS 'The draft''s words that an entry or a like spelling links to each source token';

CREATE OR REPLACE FUNCTION alignment_clues(r resources, p marked_word, words draft_word[])
RETURNS TABLE (number int, clues jsonb, is_free boolean, partners int[]) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    usual halfvec[] := ARRAY(
        SELECT v.embedding FROM likely_translations(r, ARRAY[p.word], p.pos[1], 12) t, vector_of(r, t.id) v);
    first int;
    last int;
BEGIN
    SELECT min(place), max(place) INTO first, last FROM drafted_tokens(p);
    RETURN QUERY
    WITH link AS MATERIALIZED (
        SELECT l.*, w.place AS theirs, l.place BETWEEN p.first AND p.last AS is_own
        FROM lexical_links(r, p, words) l JOIN unnest(words) w USING (number)
    ), anchor AS MATERIALIZED (
        SELECT place, theirs FROM link WHERE share > 0.6 AND NOT is_own
        UNION ALL VALUES (first - 1, 0), (last + 1, cardinality(words) + 1)
    ), expected AS MATERIALIZED (
        -- Where it would stand, seen from the nearest linked word on either side.
        SELECT (SELECT theirs + p.first - place FROM anchor WHERE place < p.first ORDER BY place DESC LIMIT 1)
               AS from_left,
               (SELECT theirs + p.last - place FROM anchor WHERE place > p.last ORDER BY place LIMIT 1) AS from_right
    ), coverage AS MATERIALIZED (
        -- Of the other words that have entries, the share with a link. It is low where the draft is another sentence's.
        SELECT (count(*) FILTER (WHERE place IN (SELECT place FROM link)) + 0.5) / (count(*) + 1) AS linked
        FROM drafted_tokens(p) t
        WHERE NOT is_marked AND NOT is_stop_word(r, form) AND EXISTS (SELECT FROM entries(r, lemma, r.lang))
    ), described AS (
        SELECT w.*, l.*, pos_fits(w.pos, p.pos[:1]) AS class_fits,
               w.content AND coalesce(l.taken, 0) + coalesce(l.taken_part, 0) < 0.5 AS is_left_over
        FROM unnest(words) w, LATERAL (
            SELECT max(sqrt(share)) FILTER (WHERE is_own AND is_whole) AS listed,
                   max(sqrt(share)) FILTER (WHERE is_own AND NOT is_whole) AS listed_part,
                   max(share) FILTER (WHERE NOT is_own AND is_whole) AS taken,
                   max(share) FILTER (WHERE NOT is_own AND NOT is_whole) AS taken_part,
                   array_agg(place) FILTER (WHERE NOT is_own AND NOT is_whole AND w.parts <> '{}' AND share > 0.3
                                            AND place BETWEEN p.first - 2 AND p.last + 2) AS partners
            FROM link WHERE link.number = w.number AND is_content) l
        WHERE w.form COLLATE "und-x-icu" ~ '[[:alpha:]]'
    )
    SELECT number, jsonb_strip_nulls(jsonb_build_object(
        'listed', listed, 'listed_part', listed_part, 'taken', taken, 'taken_part', taken_part,
        'with_neighbour', (partners IS NOT NULL)::int, 'unlinked', greatest(0.6 - linked, 0),
        'resemblance', greatest(resemblance(p.word, fold(text)) - 0.3, 0),
        'similarity', (SELECT max(inner_product(v.embedding, other)) - 0.35
                       FROM lemma_of(r.corpus, fold(w.text)) own, vector_of(r, own.id) v, unnest(usual) other),
        'other_class', (NOT class_fits)::int, 'function_word', (NOT content)::int,
        'verb', (pos = 'VERB' AND p.pos[1] = 'VERB')::int,
        'left_over', CASE WHEN is_left_over AND class_fits
                          THEN 1.0 / count(*) FILTER (WHERE is_left_over AND class_fits) OVER () END,
        'distance', gap, 'verb_distance', gap * (p.pos[1] = 'VERB')::int,
        'both_distances', ln(1 + abs(place - from_left) + abs(place - from_right)),
        'diagonal', abs((place - 0.5) / cardinality(words) - (p.first - first + 0.5) / (last - first + 1)))),
        is_left_over, partners
    FROM coverage, expected, described w, ln(1 + least(abs(place - from_left), abs(place - from_right))) gap;
END $$;
COMMENT ON FUNCTION alignment_clues IS
    'What speaks for each word of the draft as the marked one''s translation, and the neighbours that it translates'
    ' as well';

CREATE OR REPLACE FUNCTION draft_words(r resources, p marked_word) RETURNS draft_word[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT (number, place, text, form, pos, keys, parts,
                CASE WHEN pos IS NULL OR pos = 'ADV' THEN NOT is_stop_word(r, fold(form), r.target_lang)
                     ELSE pos IN ('NOUN', 'VERB', 'ADJ') END, 0, 0, false, NULL)::draft_word
        FROM ROWS FROM (jsonb_to_recordset(p.draft -> 'words')
                        AS (place int, text text, form text, pos text, keys text[], parts text[]))
             WITH ORDINALITY w (place, text, form, pos, keys, parts, number));
END $$;
COMMENT ON FUNCTION draft_words IS 'A draft''s words, not yet aligned';

CREATE OR REPLACE FUNCTION attended_words(r resources, p marked_word, words draft_word[])
RETURNS TABLE (number int, share float8, votes float8, partners int[]) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    unaligned CONSTANT float8 := 0.03;  -- attention as weak as this is as likely to mean that no word stands for it
BEGIN
    IF NOT p.draft #> '{words,0}' ? 'links' THEN RETURN; END IF;
    RETURN QUERY
    WITH token AS MATERIALIZED (
        SELECT *, NOT is_marked AND NOT is_stop_word(r, form) AS is_neighbour FROM drafted_tokens(p)
        WHERE place BETWEEN p.first - 1 AND p.last + 1
    ), summed AS (
        -- An article looks at its noun too, so function words count less.
        SELECT w.number, w.parts, said -> 'votes' AS looks, own.*, CASE WHEN w.content THEN 1 ELSE 0.15 END AS part
        FROM unnest(words) w
        JOIN jsonb_array_elements(p.draft -> 'words') WITH ORDINALITY s (said, number) USING (number), LATERAL (
            SELECT sum(strength(said -> 'links', start)) AS links, sum(strength(said -> 'votes', start)) AS votes
            FROM token WHERE is_marked) own
    )
    SELECT number, part * links / (sum(part * links) OVER () + unaligned),
           part * votes / (sum(part * votes) OVER () + unaligned),
           (SELECT array_agg(place) FROM token
            WHERE is_neighbour AND parts <> '{}' AND strength(looks, start) > 0.1 * votes)
    FROM summed;
END $$;
COMMENT ON FUNCTION attended_words IS
    'By an engine''s attention: each word''s chance to stand for the marked one, and the neighbours that it'
    ' translates too';

CREATE OR REPLACE FUNCTION checked_lemma(r resources, w draft_word) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    spelling text;
BEGIN
    IF w.text LIKE '% %' OR squeezed(fold(w.form)) <> ALL (w.keys) THEN RETURN w.text; END IF;  -- it has a particle
    -- A corpus has chosen its lemmas by their counts, and errs less than one sentence's tagging.
    spelling := coalesce((
        SELECT lemma FROM word WHERE corpus_id = r.corpus AND key = fold(w.form) AND pos = w.pos AND count > 2
        AND fold(lemma) ^@ left(fold(w.text), 3) ORDER BY count + 0 DESC, id + 0 LIMIT 1), w.text);
    -- Both leave a rare adjective inflected, and take a participle back to its verb. A dictionary does neither.
    RETURN coalesce((
        SELECT nullif(base, fold(spelling)) FROM unnest(fold(spelling) || w.keys) base
        WHERE w.pos = 'ADJ' AND EXISTS (SELECT FROM entries(r, base, r.target_lang) WHERE pos = 'ADJ' AND headword)
        ORDER BY base <> fold(spelling), length(base) DESC, base COLLATE "C" LIMIT 1), spelling);
END $$;
COMMENT ON FUNCTION checked_lemma IS 'A draft word''s lemma, as the corpus and the dictionaries would have it';

CREATE OR REPLACE FUNCTION aligned_draft(r resources, p marked_word) RETURNS draft_word[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    words draft_word[] := draft_words(r, p);
    weights jsonb := shipped_data('alignment');
BEGIN
    RETURN nullif(ARRAY(
        WITH estimated AS (
            SELECT *, odds / (sum(odds) OVER () + exp(strength(weights, 'none'))) AS share,
                   strength(clues, 'taken') > 0.8 AND NOT clues ?| '{listed,listed_part}' AS is_anothers
            FROM alignment_clues(r, p, ARRAY(SELECT w FROM unnest(words) w WHERE w.place IS NOT NULL)),
                 exp((SELECT sum(value::float8 * strength(weights, key)) FROM jsonb_each(clues))) odds
        ), aligned AS (
            -- Attention may go astray, so the clues have a say beside it.
            -- Another word's own entry is seldom meant, unless a verb stands for both: make a decision, entscheiden.
            SELECT number, coalesce((trust * a.share + coalesce(e.share, 0)) / 2,
                                    CASE strength(e.clues, 'verb') WHEN 1 THEN 1 ELSE trust END * e.share, 0) AS share,
                   coalesce(trust * a.votes, 0) AS votes, coalesce(e.is_free, false) AS is_free,
                   coalesce(a.partners, e.partners) AS partners
            FROM estimated e FULL JOIN attended_words(r, p, words) a USING (number),
                 LATERAL (SELECT CASE WHEN e.is_anothers THEN 0.25 ELSE 1 END) t (trust)
        )
        SELECT (w.number, w.place, lemma, w.form, w.pos, w.keys || squeezed(fold(lemma)), w.parts, w.content,
                coalesce(a.share, 0), coalesce(a.votes, 0), coalesce(a.is_free, false), (
                    SELECT array_to_string(p.forms[least(min(place), p.first):greatest(max(place), p.last)], ' ')
                    FROM unnest(a.partners) place HAVING count(*) > 0))::draft_word
        FROM unnest(words) w LEFT JOIN aligned a USING (number), LATERAL (
            SELECT CASE WHEN a.share + a.votes > 0.05 THEN checked_lemma(r, w) ELSE w.text END OFFSET 0) l (lemma)
        -- With no link for three words with entries, or hardly one for many, it translates something else.
        WHERE p.draft #> '{words,0}' ? 'links'
           OR EXISTS (SELECT FROM estimated WHERE strength(clues, 'unlinked') < 0.47 OR clues ?| '{listed,listed_part}')
        ORDER BY w.number), '{}');
END $$;
COMMENT ON FUNCTION aligned_draft IS
    'With each word''s chance to stand for the marked one: by fitted clues, and by the engine''s attention if there'
    ' is any. NULL for a draft of something else';

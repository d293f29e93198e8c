-- A question is prepared once, for all generators and features.
--
-- An offer is a candidate, or evidence, that comes from outside the generators: from a glossary, from a lexicon, or
-- from the caller. It is an object with `translation`, and any of `origin`, `span`, `links` and `features`. Without an
-- origin, it only lends its features to a candidate; the origin `forbidden` keeps the translation out.

CREATE OR REPLACE FUNCTION rulers(r resources) RETURNS TABLE (origin text, owners int[]) LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
    SELECT * FROM (VALUES ('glossary', (r).glossaries), ('lexicon', (r).lexicons)) v WHERE column2 <> '{}';
END;
COMMENT ON FUNCTION rulers IS 'The glossaries and the lexicons in use. Each kind rules on terms by itself';

CREATE OR REPLACE FUNCTION ruled_offers(terms jsonb) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN (
        SELECT coalesce(jsonb_agg(jsonb_build_object(
            'translation', translation, 'key', key, 'span', span,
            'origin', CASE WHEN forbidden THEN 'forbidden' ELSE origin END, 'features', jsonb_build_object(origin, tier),
            'links', jsonb_build_object('forward', 1.0 / place, 'backward', 1, 'term', term))
            ORDER BY origin, size DESC, tier DESC, place), '[]')
        FROM (
            -- A longer term goes first, then an earlier glossary, then a better status. The context decides the rest.
            SELECT *, CASE WHEN origin = 'glossary' THEN dense_rank() OVER (
                       PARTITION BY origin ORDER BY NOT forbidden, size, owner_rank DESC, greatest(standing, 0))
                   ELSE size::numeric / max(size) OVER (PARTITION BY origin) END AS tier
            FROM jsonb_to_recordset(terms) t (origin text, term text, key text, translation text, forbidden boolean,
                                              owner_rank int, standing int, place int, span text, size int)) ruled);
END $$;
COMMENT ON FUNCTION ruled_offers IS 'What glossaries, or the decisions of lexicons, say of the terms that the word is in';

CREATE OR REPLACE FUNCTION lexicon_proposals(r resources, p marked_word) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF r.lexicons = '{}' THEN RETURN '[]'; END IF;
    RETURN (
        SELECT coalesce(jsonb_agg(jsonb_build_object(
            'translation', target, 'origin', 'lexicon', 'features', jsonb_build_object('proposal', score))), '[]')
        FROM object o, LATERAL (
            SELECT * FROM lexicon_entry WHERE lexicon = o.name
            AND source_key = ANY (ARRAY[p.word, array_to_string(p.lemmas[p.first:p.last], ' ')]) OFFSET 0) e
        WHERE o.id = ANY (r.lexicons) AND o.settings ->> 'method' IN ('default', 'encoder')
          AND (langs_of(o))[1] = r.lang AND status = 'proposed' AND score >= 0.3 AND pos_fits(e.pos, p.pos));
END $$;
COMMENT ON FUNCTION lexicon_proposals IS 'The confident proposals of lexicons that were extracted from corpora';

CREATE OR REPLACE FUNCTION house_words(r resources, p marked_word, remembered jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN (
        SELECT coalesce(jsonb_agg(jsonb_build_object('translation', key, 'features', jsonb_build_object(
            'house_word', strength(value, 'count') / (strength(value, 'count') + 0.5)))), '[]')
        FROM jsonb_each(remembered)
        WHERE CASE WHEN strength(value, 'share') < 0.5 OR strength(value, 'count') < 2 THEN false
              WHEN (value -> 'is_listed')::boolean THEN (value -> 'is_alone')::boolean
              -- It may translate another word of the same units, so it must lead back to this one.
              ELSE (SELECT 2 * count(*) FILTER (WHERE c.their_lemmas[c.first:c.last] && lemma_ids(m.source, p.word)) > count(*)
                    FROM unnest(r.memory_sources, r.memory_targets) m (source, target),
                         memory_choices(m.target, m.source, key, 50) c) END);
END $$;
COMMENT ON FUNCTION house_words IS 'Marks a translation that most of the memory''s units have: its only one, or an unlisted one';

CREATE OR REPLACE FUNCTION ask(
    r resources, p marked_word, origins text[] DEFAULT NULL, given text[] DEFAULT NULL, offers jsonb DEFAULT '[]',
    by_form boolean DEFAULT false, known context_word[] DEFAULT NULL)
RETURNS question LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    remembered jsonb := remembered_translations(r, p);
    q question;
BEGIN
    IF p.terms <> '[]' OR r.lexicons <> '{}' OR remembered <> '{}' THEN
        offers := ruled_offers(p.terms) || lexicon_proposals(r, p) || house_words(r, p, remembered) || offers;
    END IF;
    q := (r, p, context_words(r, p, known => known), spanning_phrases(r, p), remembered, offers, origins, given, by_form,
          rulings_around(r, p, offers), CASE WHEN p.draft IS NOT NULL THEN aligned_draft(r, p) END, NULL, '{}', NULL)::question;
    IF q.drafted IS NOT NULL THEN
        q.phrase := drafted_phrase(q);
        q.barred := forbidden_words(q);
        q.forbidden := forbidden_wording(q);
    END IF;
    RETURN q;
END $$;
COMMENT ON FUNCTION ask IS 'Prepares a question';

-- Keeping forbidden translations out, also where they hide in a longer word or phrase.

CREATE OR REPLACE FUNCTION is_forbidden(r resources, terms text[], wanted text) RETURNS boolean LANGUAGE sql STABLE
RETURN (r).forbidding <> '{}' AND EXISTS (
    SELECT FROM forbidden_pair f
    WHERE f.dictionary_id = ANY ((r).forbidding) AND f.lang = (r).lang AND f.source = ANY (terms)
      AND wanted IN (f.key, (SELECT l.key FROM lemma_of((r).corpus, f.key) l)));
COMMENT ON FUNCTION is_forbidden IS 'Whether a dictionary in use forbids this translation of any of the terms';

CREATE OR REPLACE FUNCTION bans_around(r resources, p marked_word, offers jsonb) RETURNS bans LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    terms text[];
BEGIN
    IF r.glossaries || r.lexicons || r.forbidding = '{}' AND offers = '[]' THEN RETURN NULL; END IF;
    -- A candidate may translate a part of the marked words, or a neighbour as well.
    terms := array_remove(ARRAY[p.word, listed_head(r, p.word)], NULL) || ARRAY(
        SELECT array_to_string(p.forms[a:b - 1] || last, ' ')
        FROM generate_series(greatest(p.first - 2, 1), p.last + 3) a,
             generate_series(a, least(p.last + 3, cardinality(p.forms))) b,
             unnest(ARRAY[p.forms[b], p.lemmas[b]]) last);
    RETURN (
        SELECT (array_agg(translation) FILTER (WHERE forbidden), array_agg(translation) FILTER (WHERE NOT forbidden))::bans
        FROM (SELECT translation, forbidden FROM rulers(r), rulings(owners, r.lang, terms)
              UNION SELECT o ->> 'translation', true FROM jsonb_array_elements(offers) o WHERE o ->> 'origin' = 'forbidden'
              UNION SELECT target, true FROM forbidden_pair
              WHERE dictionary_id = ANY (r.forbidding) AND lang = r.lang AND source = ANY (terms)) ruled);
END $$;
COMMENT ON FUNCTION bans_around IS 'The translations that are forbidden for the marked words or their neighbours';

CREATE OR REPLACE FUNCTION holds_ban(r resources, ruled bans, keys text[]) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN EXISTS (
    SELECT FROM unnest(keys) key, unnest((ruled).banned) term, fold(term) ban
    WHERE (strpos(' ' || translate(key, '-''', '  ') || ' ', ' ' || translate(ban, '-''', '  ') || ' ') > 0
           OR key = squeezed(ban) OR (r).target.compounds AND length(ban) > 4 AND strpos(key, squeezed(ban)) > 0)
      -- It may be just a part of the term that is wanted in its place: Dichtung, Abdichtung.
      AND NOT EXISTS (SELECT FROM unnest((ruled).allowed) other, fold(other) wanted, unnest(keys) whole
                      WHERE wanted <> ban AND strpos(wanted, ban) > 0 AND strpos(squeezed(whole), squeezed(wanted)) > 0));
COMMENT ON FUNCTION holds_ban IS
    'Whether a word, by its keys and parts, is a forbidden translation, or a phrase or a compound with one';

CREATE OR REPLACE FUNCTION forbidden_words(q question) RETURNS int[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    ruled bans := q.ruled;
BEGIN
    IF ruled.banned IS NULL THEN RETURN '{}'; END IF;
    RETURN ARRAY(
        SELECT unnest(numbers) FROM draft_uses(q.r, q.drafted, ruled.banned) WHERE is_whole
        UNION SELECT w.number FROM unnest(q.drafted) w WHERE holds_ban(q.r, ruled, w.keys || w.parts));
END $$;
COMMENT ON FUNCTION forbidden_words IS 'The numbers of the draft''s words that are, or hold, a forbidden translation';

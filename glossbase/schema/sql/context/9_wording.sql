-- What a draft has for the marked words, and whether that is forbidden.

CREATE OR REPLACE FUNCTION least_aligned(words draft_word[]) RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT greatest(0.15, max(aligned) / 3) FROM unnest(words));
COMMENT ON FUNCTION least_aligned IS 'The chance above which a draft''s word may stand for the marked one';

CREATE OR REPLACE FUNCTION drafted_phrase(q question) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    r resources := q.r;
    p marked_word := q.p;
    words draft_word[] := ARRAY(SELECT w FROM unnest(q.drafted) w WHERE w.place IS NOT NULL ORDER BY w.place);
    most int := CASE WHEN p.first < p.last THEN p.last - p.first + 1 + (NOT (r.target).compounds)::int
                     WHEN (r.source).compounds AND NOT (r.target).compounds THEN least(length(p.word) / 5, 4)
                         ELSE 1 END;
    first int := (SELECT place FROM unnest(words) WHERE content AND aligned > 0.2 ORDER BY aligned DESC LIMIT 1);
    last int := first;
    nearest int;
BEGIN
    -- A compound stands for two of them.
    FOR size IN 2..most - ((r.target).compounds AND coalesce(words[first].parts <> '{}', false))::int LOOP
        SELECT place INTO nearest FROM unnest(words) w
        WHERE content AND is_free AND (pos IS NULL OR pos <> 'VERB' OR pos_fits(pos, p.pos) AND p.pos IS NOT NULL) AND (
            place IN (first - 1, last + 1)
            OR place = first - 2 AND fold(words[first - 1].form) = ANY ((r.target).of_words)
            OR place = last + 2 AND fold(words[last + 1].form) = ANY ((r.target).of_words))
        ORDER BY aligned DESC LIMIT 1;
        EXIT WHEN nearest IS NULL;
        first := least(first, nearest);
        last := greatest(last, nearest);
    END LOOP;
    -- The words stay as the draft has them, unless only the last one inflects.
    RETURN (
        SELECT replace(string_agg(
            CASE WHEN place = last AND (r.target).inflects_last OR place = 1 AND lower(form) = text
                 THEN text ELSE form END,
            CASE WHEN (r.target).word_breaks = '' THEN ' ' ELSE '' END ORDER BY place), ''' ', '''')
        FROM unnest(words) WHERE place BETWEEN first AND last AND first < last);
END $$;
COMMENT ON FUNCTION drafted_phrase IS
    'For a phrase or a long compound: the aligned word, with those beside it that no other source word accounts for';

CREATE OR REPLACE FUNCTION forbidden_words(q question) RETURNS int[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    listed text[];
BEGIN
    IF NOT EXISTS (SELECT FROM unnest(q.ruled) WHERE forbidden) THEN RETURN '{}'; END IF;
    listed := ARRAY(SELECT squeezed(key) FROM entries(q.r, (q.p).word, (q.r).lang));
    RETURN ARRAY(
        SELECT unnest(numbers)
        FROM draft_uses(q.r, q.drafted, ARRAY(SELECT translation FROM unnest(q.ruled) WHERE forbidden AND nearness <= 1))
        WHERE is_whole
        UNION SELECT w.number FROM unnest(q.drafted) w
        WHERE holds_ban(q.r, q.ruled, with_drafted_parts(q, w.keys), w.span, w.keys && listed));
END $$;
COMMENT ON FUNCTION forbidden_words IS 'The numbers of the draft''s words that are, or hold, a forbidden translation';

CREATE OR REPLACE FUNCTION forbidden_wording(q question) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF q.barred = '{}' THEN RETURN NULL; END IF;
    RETURN coalesce(
        (SELECT min(spelling) FROM draft_uses(q.r, q.drafted, ARRAY[q.phrase]) WHERE numbers && q.barred),
        (SELECT min(spelling)
         FROM draft_uses(q.r, q.drafted, ARRAY(SELECT target FROM entries(q.r, (q.p).word, (q.r).lang) WHERE key LIKE '% %'))
         WHERE numbers && q.barred AND is_whole AND is_in_draft AND aligned > 0.3),
        (SELECT form FROM unnest(q.drafted) WHERE number = ANY (q.barred) AND place IS NOT NULL
         AND aligned > least_aligned(q.drafted) ORDER BY aligned DESC, number LIMIT 1));
END $$;
COMMENT ON FUNCTION forbidden_wording IS 'What the draft has for the marked words, if that is or holds a forbidden term';

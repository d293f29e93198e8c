-- Finding translations in a draft, however they are inflected or joined.

CREATE OR REPLACE FUNCTION draft_uses(r resources, words draft_word[], spellings text[])
RETURNS TABLE (spelling text, is_whole boolean, numbers int[], is_in_draft boolean, aligned float8, votes float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH wanted AS MATERIALIZED (
        SELECT DISTINCT spelling, false AS is_piece, '' AS token, squeezed(fold(spelling)) AS key, 1 AS needed
        FROM unnest(spellings) spelling
        -- A phrase is listed with endings of its own: kaltes Wasser.
        UNION ALL SELECT spelling, true, token, unnest(ARRAY[squeezed(token)] || CASE WHEN length(token) > 4
                                                       THEN ARRAY[left(token, -1), left(token, -2)] END),
                         count(*) OVER (PARTITION BY spelling) FROM (
            SELECT DISTINCT spelling, token, length(token) < 4 AND is_stop_word(r, token, r.target_lang) AS may_lack,
                   count(*) OVER (PARTITION BY spelling) AS size
            FROM unnest(spellings) spelling, regexp_split_to_table(fold(spelling), ' |(?<='')') token
            WHERE spelling LIKE '% %' OR spelling LIKE '%''%') tokens
        WHERE NOT may_lack OR size = 2 AND token <> ALL ((r.target).reflexive || (r.target).copula)
    ), hit AS MATERIALIZED (
        -- Another part of speech, like a compound's part, is weaker evidence: Überlegen is not überlegen.
        SELECT t.*, w.number, w.place, w.aligned, w.votes, t.key = ANY (w.keys) AND (
                   is_piece OR NOT (r.target).capital_nouns OR w.pos IS NULL OR w.place = 1
                   OR spelt_as_noun(r, spelling) = spelt_as_noun(r, w.text)) AS is_whole
        FROM unnest(words) w CROSS JOIN unnest(w.keys || w.parts) known (key) JOIN wanted t USING (key)
    ), phrase AS (
        -- Each of a phrase's words at its best place, and all in one clause or so.
        SELECT spelling, bool_and(is_whole), array_agg(number), count(place) = count(*),
               least(sum(aligned), 1), least(sum(votes), 1)
        FROM (SELECT DISTINCT ON (h.spelling, h.token) h.* FROM hit h JOIN (
                  SELECT DISTINCT ON (spelling) spelling, place FROM hit WHERE is_piece
                  ORDER BY spelling, aligned DESC, length(key) DESC) centre USING (spelling)
              WHERE is_piece ORDER BY h.spelling, h.token, abs(h.place - centre.place), h.votes DESC) nearest
        GROUP BY spelling
        HAVING count(*) = min(needed) AND coalesce(max(place) - min(place), 0) < count(*) + 2 + 8 * bool_or(
            words[number].pos IS NOT DISTINCT FROM 'VERB')::int
    )
    SELECT spelling, is_whole, (array_agg(number ORDER BY aligned DESC, number))[:1], count(place) > 0,
           least(sum(aligned), 1), least(sum(votes), 1)
    FROM (SELECT DISTINCT spelling, is_whole, number, place, aligned, votes FROM hit WHERE NOT is_piece) single
    GROUP BY 1, 2
    UNION ALL SELECT * FROM phrase;
END $$;
COMMENT ON FUNCTION draft_uses IS 'Where a draft has each translation: as words of their own, or inside others';

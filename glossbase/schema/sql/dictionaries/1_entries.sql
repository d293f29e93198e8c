-- Dictionaries as text.

CREATE OR REPLACE VIEW dictionary_entry AS
SELECT d.name AS dictionary, t.lang, t.source, t.target, t.pos, t.probability, t.back_probability, t.headword,
       CASE t.standing WHEN 2 THEN 'preferred' WHEN 1 THEN 'admitted' WHEN -1 THEN 'unreviewed' END AS status
FROM object d JOIN translation t ON t.dictionary_id = d.id WHERE d.kind = 'dictionary' AND NOT t.restricted;
COMMENT ON VIEW dictionary_entry IS 'Dictionary pairs, in both directions, without those that have a forbidden term';
COMMENT ON COLUMN dictionary_entry.lang IS 'The language of source';
COMMENT ON COLUMN dictionary_entry.source IS
    'In lower case: compare it with fold(''Word''). An abbreviation that would pass for a word keeps its capitals';
COMMENT ON COLUMN dictionary_entry.probability IS 'P(target | source)';
COMMENT ON COLUMN dictionary_entry.back_probability IS 'P(source | target)';

-- Dictionaries as text.

CREATE OR REPLACE VIEW dictionary_entry AS
SELECT d.name AS dictionary, t.lang, t.source, t.target, t.pos, t.probability, t.back_probability, t.headword
FROM object d JOIN translation t ON t.dictionary_id = d.id WHERE d.kind = 'dictionary';
COMMENT ON VIEW dictionary_entry IS 'Dictionary pairs, in both directions';
COMMENT ON COLUMN dictionary_entry.lang IS 'The language of source';
COMMENT ON COLUMN dictionary_entry.source IS 'In lower case: compare it with fold(''Word'')';
COMMENT ON COLUMN dictionary_entry.probability IS 'P(target | source)';
COMMENT ON COLUMN dictionary_entry.back_probability IS 'P(source | target)';

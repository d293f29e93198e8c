-- The sources of candidates (report, 8.4). To add one, write its function and give it a line here.
--
-- A generator of the stage `word` is f(r resources, word text, wanted text[]) -> (key, strength). Its results are
-- cached, and must be in the corpus. It proposes its `most` best by strength x frequency ^ frequency_power.
-- They are loose: none ranks above all of the word's own entries.
-- One of the stage `context` is f(q question, known jsonb) -> (key, translation, strength, span), where `known` is
-- what word_candidates returns, and span the source words, if more than the word. It proposes all that it finds.
--
-- Those of the stage `listed` are entries; see word_candidates and related_entries.
--
-- A candidate's origin is that of the first generator to propose it. Features see every generator's strength.
-- Glossaries, lexicons and callers make offers; see `ask`.

CREATE OR REPLACE VIEW generator (place, name, origin, stage, function, most, least_strength, frequency_power) AS VALUES
    (1,  'dictionary',      'dictionary', 'listed',  NULL,                           NULL::int, 0, 0::float8),
    (2,  'phrase',          'phrase',     'context', 'from_spanning_entry',          NULL, 0, 0),
    (3,  'phrase part',     NULL,         'context', 'from_inside_spanning_entry',   NULL, 0, 0),
    (4,  'governed',        'phrase',     'context', 'from_governing_entry',         NULL, 0, 0),
    (5,  'ungoverned',      NULL,         'context', 'from_other_prepositions',      NULL, 0, 0),
    (6,  'reading',         'reading',    'listed',  NULL,                           NULL, 0, 0),
    (7,  'memory',          'memory',     'context', 'from_memory',                  NULL, 0, 0),
    (8,  'draft',           'draft',      'context', 'from_draft',                   NULL, 0, 0),
    (9,  'compound',        'compound',   'context', 'from_compound_with_neighbour', NULL, 0, 0),
    (10, 'phrases',         'phrases',    'word',    'from_inside_other_entries',    8,    2, 0),
    (11, 'synonym',         'synonym',    'word',    'from_synonyms',                6,    0, 0.3),
    (12, 'narrower',        'narrower',   'word',    'from_narrower_terms',          5,    0, 1),
    (13, 'vector',          'vector',     'word',    'from_vector_neighbours',       4,    0, 0.3),
    (14, 'spelling',        'spelling',   'word',    'from_spelling',                1,    0, 0),
    (15, 'ending',          'ending',     'listed',  NULL,                           NULL, 0, 0),
    (16, 'inflected',       'inflected',  'context', 'from_inflected_form',          NULL, 0, 0),
    (17, 'context',         'context',    'context', 'from_context_vector',          NULL, 0, 0);
COMMENT ON VIEW generator IS 'The sources of candidates. One without an origin only lends evidence';

-- A live session whose name has blanks at an end keeps its grants under the plain name, unless that is taken.
WITH plain AS (
  SELECT id, agent_id, name, normalize(regexp_replace(name, '^\s+|\s+$', '', 'g')) AS wanted FROM sessions WHERE ended_at IS NULL
), chosen AS (
  SELECT DISTINCT ON (agent_id, wanted) * FROM plain ORDER BY agent_id, wanted, name = wanted DESC, id DESC
), renamed AS (
  UPDATE sessions s SET name = wanted FROM chosen c WHERE s.id = c.id AND c.name <> wanted RETURNING s.id, s.name
)
UPDATE requests r SET session_name = renamed.name FROM renamed WHERE r.session_id = renamed.id;

-- Some steps have scopes of their own now. Whoever could approve them keeps that, and what took two people still does.
-- Grants stay as they are.

-- The new scopes for the steps that `held` stood for. A guard needs only those whose steps lose their old scope.
CREATE FUNCTION with_successors(held text[], is_guard boolean) RETURNS text[] LANGUAGE sql AS $$
  SELECT held || ARRAY(
    SELECT DISTINCT successor
    FROM unnest(held) AS scope,
      LATERAL (SELECT split_part(scope, ':', 1) AS name, coalesce(substring(scope FROM ':(.+)$'), '*') AS resource) AS parts,
      LATERAL (SELECT CASE WHEN resource = '*' THEN '' ELSE ':' || resource END AS suffix,
        name IN ('shell.exec', 'shell.*') AS runs) AS kind,
      LATERAL (VALUES
        ('forge.write', runs AND resource IN ('*', 'g*', 'gh', 'gh*', 'glab', 'glab*')),
        ('network.send' || suffix, name = 'network.external'),
        ('secret.read', NOT is_guard AND resource = '*' AND (runs OR name IN ('filesystem.write', 'filesystem.*'))),
        ('sandbox.leave' || suffix, NOT is_guard AND runs),
        -- With no host it would also stand for every deployment.
        ('infra.change' || suffix, NOT is_guard AND name IN ('network.external', 'network.*') AND resource NOT LIKE '*%')
      ) AS successors (successor, follows)
    WHERE follows AND NOT held && ARRAY['*', successor, split_part(successor, ':', 1), split_part(successor, '.', 1) || '.*']
    ORDER BY 1)
$$;

UPDATE people SET authority = with_successors(authority, false), stand_in_scopes = with_successors(stand_in_scopes, false);
UPDATE links SET authority = with_successors(authority, false) WHERE used_at IS NULL AND revoked_at IS NULL;
UPDATE team SET two_person_scopes = with_successors(two_person_scopes, true);

-- A read had no scope, so it was for the agent's owner and the admins to approve.
UPDATE people SET authority = authority || '{secret.read}'
WHERE NOT authority && '{*,secret.*,secret.read}'
  AND (role = 'admin' OR (role = 'member' AND id IN (SELECT owner_id FROM agents)));

DROP FUNCTION with_successors;

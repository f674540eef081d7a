// Remedy's and Temporal's settings hold credentials, and an SSH agent can sign a decision.
const WITHHELD = /^(REMEDY_|TEMPORAL_|SSH_AUTH_SOCK$|SSH_AGENT_PID$)/;
// A forge's token can push, comment and approve.
const FORGE_TOKEN = /^(GH|GITHUB|GITEA|FORGEJO)(_ENTERPRISE)?_TOKEN$/;

/** The environment for a user's command: their own, less whatever would let it act as Remedy or as an approver. */
export function commandEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name) && !FORGE_TOKEN.test(name)));
}

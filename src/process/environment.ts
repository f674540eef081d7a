// Remedy's and Temporal's settings hold credentials, and an SSH agent can sign a decision.
const WITHHELD = /^(REMEDY_|TEMPORAL_|SSH_AUTH_SOCK$|SSH_AGENT_PID$)/;

/** The environment for a user's command: their own, less whatever would let it act as Remedy or as an approver. */
export function commandEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name)));
}

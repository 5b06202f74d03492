/** The agent no longer has the session to resume, or cannot read it. */
export class SessionLost extends Error {}

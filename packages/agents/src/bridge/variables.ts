/** The name of the engine's MCP server. */
export const SERVER_NAME = 'farero';
// The token travels in the environment, since any user of the machine can read a command line.
export const URL_VARIABLE = 'FARERO_TOOLS_URL';
export const TOKEN_VARIABLE = 'FARERO_TOOLS_TOKEN';

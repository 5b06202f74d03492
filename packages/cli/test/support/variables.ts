/** What a shell sets, and what a sandbox adds for git and for its proxy. */
const ADDED = /^(PWD|OLDPWD|SHLVL|_|__CF_.*|GIT_CONFIG_NOSYSTEM|NODE_USE_ENV_PROXY|(HTTPS?|ALL|NO)_PROXY)$/i;

/** The names of a process's variables, but for those and the ones that point a tool at its cache in HOME. */
export const givenVariables = (env) =>
  Object.keys(env)
    .filter((name) => !ADDED.test(name) && !env[name].startsWith(`${env.HOME}/`))
    .sort();

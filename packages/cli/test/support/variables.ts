/** What a shell sets, and what a sandbox adds for git, its proxy and package managers. */
const ADDED =
  /^(PWD|OLDPWD|SHLVL|_|__CF_.*|GIT_CONFIG_NOSYSTEM|NODE_USE_ENV_PROXY|npm_config_update_notifier|PIP_DISABLE_PIP_VERSION_CHECK|(HTTPS?|ALL|NO)_PROXY)$/i;

/** The names of a process's variables, but for those and the ones that point a tool at its cache in HOME. */
export const givenVariables = (env) =>
  Object.keys(env)
    .filter((name) => !ADDED.test(name) && !env[name].startsWith(`${env.HOME}/`))
    .sort();

// A login ends at the last @ before the path. Where a colon has no port after it, the path has not begun:
// someone has left a slash or a question mark in a password.
const LOGIN = /(ssh:)?\/\/([^\s/?]*@|[^\s/?:[]*:(?!\d+[/?])\S*?@)/gi;
const QUERY = /\?[^\s']+/g;

/** Text with the login and the query taken out of each address in it. An ssh user name is no secret, and stays. */
export function withoutSecrets(text: string): string {
  const withoutLogins = text.replace(LOGIN, (_, ssh: string | undefined, login: string) =>
    ssh === undefined ? '//' : `${ssh}//${login.replace(/:.*/, '@')}`,
  );
  return withoutLogins.replace(QUERY, '');
}

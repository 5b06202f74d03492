/**
 * A message with the login and the query taken out of each address in it. A token may hold any character, so all up
 * to an address's last `@` goes, even if that is part of its path.
 */
export function withoutSecrets(text: string): string {
  return text.replace(/\/\/\S*@/g, '//').replace(/\?[^\s']+/g, '');
}

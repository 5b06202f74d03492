export { findKey, listKeyOwners, listKeys, readKey, readKeyFile, removeKey, saveKey } from '../keys/keys.ts';
export { cacheFolder, openCallFolder, type CallFolder } from './folders.ts';
export {
  claimTicket,
  findTicket,
  finishTicket,
  issueTicket,
  readRunTickets,
  type CommandResult,
  type Ticket,
  type TicketHolder,
} from './tickets.ts';

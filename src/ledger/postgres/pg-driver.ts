// The driver is a bundle of its own, which only a team server loads.
import { Client, type ClientConfig } from 'pg';

export { Pool, types } from 'pg';

/** The driver leaves the socket of a failed sign-in open, which would keep the process alive for a minute. */
export class ClosingClient extends Client {
  constructor(config?: ClientConfig) {
    super(config);
    this.connection.on('error', () => this.connection.stream.destroy());
  }
}

// A load balancer on loopback that can cut its connections.
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

export async function startBalancer(urls: string[]) {
  const open = new Set<Socket>();
  let turn = 0;
  const balancer = {
    url: '',
    /** How many of the next answers that acknowledge events are lost, after the replica has sent them. */
    receiptsToLose: 0,
    /** Returns how many there were. */
    cut() {
      const { size } = open;
      for (const socket of open) socket.resetAndDestroy();
      return size;
    },
    close() {
      balancer.cut();
      server.close();
    },
  };
  const server = createServer((client) => {
    const replica = connect(Number(new URL(urls[turn++ % urls.length]).port), '127.0.0.1');
    const end = () => {
      open.delete(client);
      client.destroy();
      replica.destroy();
    };
    open.add(client);
    for (const socket of [client, replica]) socket.on('error', end).on('close', end);
    client.pipe(replica);
    replica.on('data', (bytes) => {
      if (balancer.receiptsToLose > 0 && bytes.includes('"cosignature"')) {
        balancer.receiptsToLose--;
        end();
      } else client.write(bytes);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  balancer.url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  return balancer;
}

// Follow a table, and print what the referee says. It needs Node.js 18 and no package.
//
//   node examples/listener.mjs "http://127.0.0.1:8640/?token=TOKEN"
//
// Give it any link that `foureyes watch` prints. The read-only one is enough, and with that one
// it also finds the table again after foureyes is restarted. Ctrl-C stops it.

const link = new URL(process.argv[2]);
const authorization = `Bearer ${link.searchParams.get("token")}`;

/** Replace this with your own lights, scoreboard or robot. */
function onEvent(event) {
  console.log(`${event.event}: ${event.message}`);
}

// 0 asks for every event since foureyes was started.
let lastId = "0";

async function listen() {
  const headers = { authorization, "last-event-id": lastId };
  const response = await fetch(new URL("/api/events", link), { headers });
  if (!response.ok) {
    console.error((await response.json()).error);
    process.exit(1);
  }
  let unfinished = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    // A message is some lines, and then an empty one.
    const messages = (unfinished + text).split("\n\n");
    unfinished = messages.pop();
    for (const message of messages) {
      const field = (name) => message.match(new RegExp(`^${name}: (.*)$`, "m"))?.[1];
      if (!field("data")) continue; // It only keeps the connection alive.
      lastId = field("id");
      onEvent(JSON.parse(field("data")));
    }
  }
}

for (;;) {
  await listen().catch((error) => console.error(`${error.message}: trying again`));
  await new Promise((resume) => setTimeout(resume, 1000));
}

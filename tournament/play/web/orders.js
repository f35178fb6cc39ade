// The sidekick's panel: a button for each sign, what it is doing, and its queue.

const DOING = { attack: "Attacking the puck", guard: "Guarding the spot", follow: "Following you", stop: "Stopped" };
const SPOT_REACH = 4; // m; a click this near to the spot puts it back in front of our goal

class OrdersPanel {
  constructor(connection, view) {
    Object.assign(this, { connection, view });
    for (const gesture of GESTURES) part(`sign-${gesture}`).onclick = () => this.signal(gesture);
    part("map").onclick = event => this.#mark(view.map.pointAt(event.offsetX, event.offsetY));
    connection.on("orders", orders => this.#show(orders));
  }

  signal(gesture) {
    if (!this.view.status.has_sidekick) return;
    this.connection.send("signal", { gesture });
    part(`sign-${gesture}`).animate([{ background: "#4fd690" }, {}], 400);
  }

  #mark(point) {
    if (!this.view.status.has_sidekick) return;
    this.connection.send("mark", { point: distance(point, this.view.spot) < SPOT_REACH ? null : point });
  }

  #show({ task, seconds_left, plan, queue, spot }) {
    this.view.spot = spot;
    this.view.drawMap();
    setText(part("task"), task ? DOING[task] : "Playing its own game");
    setText(part("task-time"), task ? `${Math.ceil(seconds_left)} s` : "");
    const chips = orders => orders.map(order => element("li", {}, order));
    part("plan").replaceChildren(...chips(plan));
    part("queue").replaceChildren(...chips(queue));
    part("plan-row").hidden = !plan.length;
    part("sign-fist").classList.toggle("wanted", queue.length > 0);
  }
}

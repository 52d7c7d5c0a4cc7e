// The plane of two players' payoffs. Python gives every point as shares of the two axes.

const TICK_LABEL = { size: 0.85, alpha: 0.7 };
const POINT_NAME = { size: 0.88, halo: true };
const MARK_RADII = { circle: 0.26, star: 0.42, diamond: 0.66, square: 1 }; // so that each fits in the next
const BESIDE = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]];

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const around = ([x, y], reach) => ({ x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach });

// Small boxes along a path, for names to keep clear of.
function beads(points) {
  return points.slice(1).flatMap(([x, y], i) => {
    const [fromX, fromY] = points[i];
    const count = Math.ceil(Math.hypot(x - fromX, y - fromY) / 5);
    return Array.from({ length: count }, (_, j) => around([mix(fromX, x, j / count), mix(fromY, y, j / count)], 2));
  });
}

class Region extends Panel {
  static aspect = 1;
  static hints = true;

  constructor(spec, box, pen, scene) {
    super(spec, box, pen, scene);
    const em = this.em;
    this.widest = spec.axes.map(({ ticks }) => Math.max(...ticks.map(({ label }) => pen.measure(label, TICK_LABEL))));
    const before = this.widest[1] + em * 2;
    this.top += em * 0.4;
    this.bottom = box.y + box.height - em * 3.1;
    const width = Math.min(box.width - before - 2, (this.bottom - this.top) * 1.7);
    this.left = box.x + before + (box.width - before - 2 - width) / 2;
    this.right = this.left + width;
    this.to = ([across, up]) => [mix(this.left, this.right, across), mix(this.bottom, this.top, up)];
  }

  backdrop(pen) {
    const { spec, em, to } = this;
    this.heading(pen, "left");
    this.axes(pen);
    spec.areas.forEach((area) => pen.area(area.corners.map(to), area));
    const front = spec.front.corners.map(to);
    pen.line(front, spec.front);
    // The front may be a single point, and then shows as a rim around its outcome.
    front.forEach((at) => pen.fill(cornersOf(...at, "circle", em * (front.length > 1 ? 0.42 : 0.56)), spec.front.color));
    spec.sets.forEach((set) => pen.area(set.corners.map(to), set));
    for (const { at, shape, color, hollow } of spec.marks) {
      const radius = em * MARK_RADII[shape];
      if (hollow) pen.line(cornersOf(...to(at), shape, radius), { color, width: 2, close: true });
      else pen.marker(...to(at), shape, color, radius);
    }
    this.names(pen);
  }

  axes(pen) {
    const { em, to, left, right, top, bottom, box } = this;
    const [across, up] = this.spec.axes;
    pen.line([[0, 0], [1, 0], [1, 1], [0, 1]].map(to), { alpha: 0.3, close: true });
    const apart = (across.ticks[1].at - across.ticks[0].at) * (right - left);
    const stride = Math.ceil((this.widest[0] + em * 0.6) / apart);
    const zero = Math.max(across.ticks.findIndex(({ label }) => label === "0"), 0);
    across.ticks.forEach(({ at, label }, i) => {
      const [x] = to([at, 0]);
      pen.line([[x, top], [x, bottom]], { alpha: 0.1 });
      const inside = x + pen.measure(label, TICK_LABEL) / 2 <= box.x + box.width;
      if (inside && (i - zero) % stride === 0) pen.text(label, x, bottom + em * 0.85, TICK_LABEL);
    });
    for (const { at, label } of up.ticks) {
      const [, y] = to([0, at]);
      pen.line([[left, y], [right, y]], { alpha: 0.1 });
      pen.text(label, left - em * 0.4, y, { ...TICK_LABEL, align: "right" });
    }
    pen.text(across.title, (left + right) / 2, bottom + em * 2.1, { color: across.color, room: right - left });
    pen.text(up.title, left - this.widest[1] - em * 1.3, (top + bottom) / 2, { color: up.color, upright: true, room: bottom - top });
  }

  // A name takes the free place beside its point that crosses the fewest lines. With none free, it is left to the hint.
  names(pen) {
    const { spec, em, to, left, right, top, bottom } = this;
    const taken = spec.marks.map(({ at, shape }) => around(to(at), em * MARK_RADII[shape] * (shape === "star" ? 1.4 : 1)));
    const lines = [...spec.areas, ...spec.sets, spec.front].flatMap(({ corners }) => beads([...corners, corners[0]].map(to)));
    for (const { at, names } of spec.marks.filter((mark) => mark.names?.length)) {
      const [x, y] = to(at);
      const [width, height] = [Math.max(...names.map((name) => pen.measure(name, POINT_NAME))), names.length * em * 1.05];
      const places = [0.8, 1.3, 1.8].flatMap((gap) => BESIDE.map(([dx, dy]) => ({
        x: clamp(x + dx * (gap * em + width / 2) - width / 2, left + 3, right - width - 3),
        y: clamp(y + dy * (gap * em * (dx ? 0.4 : 1) + height / 2) - height / 2, top + 3, bottom - height - 3),
        width,
        height,
      })));
      const free = places.filter((place) => place.x > left && !taken.some((other) => overlap(place, other)));
      if (!free.length) continue;
      const crossed = free.map((place) => lines.filter((bead) => overlap(place, bead)).length);
      const place = free[crossed.indexOf(Math.min(...crossed))];
      taken.push({ x: place.x - em * 0.5, y: place.y - em * 0.35, width: width + em, height: height + em * 0.7 });
      names.forEach((name, i) => pen.text(name, place.x + width / 2, place.y + (i + 0.5) * em * 1.05, POINT_NAME));
    }
  }

  hint(x, y) {
    const { marks } = this.spec;
    const distance = ({ at }, from) => Math.hypot(...this.to(at).map((part, i) => part - from[i]));
    const nearest = marks.reduce((best, mark) => (distance(mark, [x, y]) < distance(best, [x, y]) ? mark : best));
    if (distance(nearest, [x, y]) > this.em * 1.5) return undefined;
    const together = marks.filter(({ paid }) => paid === nearest.paid);
    return { at: this.to(nearest.at), lines: [...new Set(together.flatMap((mark) => mark.hint)), nearest.paid] };
  }
}

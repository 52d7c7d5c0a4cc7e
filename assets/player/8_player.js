// The controls around a picture: time, keys and clicks.

const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowRight: [1, 0], ArrowLeft: [-1, 0] };
const DUEL_KEYS = [...Object.keys(ARROWS), " "];
const TAKES_KEYS = "input, textarea, select, button, summary, a, [role=slider], [role=combobox], [role=dialog], [role=grid]";

class Player {
  constructor(root) {
    Object.assign(this, { root, frame: 0, playing: false, view: { yaw: 0.55, pitch: 0.38 } });
    this.part = (name) => root.querySelector(`[data-part=${name}]`);
    this.stage = this.part("stage");
    this.listening = new AbortController();
    this.wireButtons();
    this.wirePointer();
    const options = { capture: true, signal: this.listening.signal };
    addEventListener("keydown", (event) => this.onKey(event), options);
    addEventListener("resize", () => this.layOut(), options);
    this.observer = new ResizeObserver(() => this.stage.clientWidth !== this.picture?.width && this.layOut());
    this.observer.observe(this.stage);
  }

  get last() {
    return (this.scene.steps?.length || 1) - 1;
  }

  // The playhead stays where it is, unless the scene is of something else.
  load(data, send) {
    const [before, wasAtEnd] = [this.scene, this.scene && this.frame >= this.last];
    const share = before ? this.frame / (this.last || 1) : 0;
    Object.assign(this, { scene: revive(data), send });
    const scene = this.scene;
    const fresh = before?.subject !== scene.subject;
    if (fresh) {
      this.view.match = scene.duel && new Match(scene.duel);
      this.frame = 0;
      this.playing = this.last > 0;
      if (this.playing && matchMedia("(prefers-reduced-motion)").matches) [this.frame, this.playing] = [this.last, false];
    } else if (scene.chapters) {
      this.frame = Math.min(this.frame, this.last);
      this.playing ||= wasAtEnd && this.frame < this.last;
    } else {
      this.frame = share * this.last;
    }
    this.root.dataset.kind = scene.duel ? "duel" : this.last ? "moving" : "still";
    this.root.dataset.loads = 1 + (+this.root.dataset.loads || 0);
    this.stage.setAttribute("aria-label", scene.description);
    this.stage.tabIndex = leavesOf(scene.layout).some((spec) => spec.click || spec.shape === "cube") ? 0 : -1;
    this.part("inspect").hidden = !(scene.inspect && send);
    this.part("chapters").hidden = !(scene.chapters?.length > 1);
    this.part("chapter").max = (scene.chapters?.length || 1) - 1;
    this.part("scrub").max = this.last;
    this.layOut();
    this.animate();
  }

  layOut() {
    const width = this.stage.clientWidth;
    if (!this.scene || !width) return;
    const height = clamp(innerHeight - this.scene.reserve, 300, width * (this.scene.tallest || 0.8));
    this.theme = themeOf(this.root, this.scene.palette);
    const canvases = [...this.stage.querySelectorAll("canvas")];
    this.picture = new Picture(canvases, this.scene, this.theme, this.view, width, height, Math.min(devicePixelRatio, 2));
    this.stage.style.height = `${this.picture.height}px`;
    this.draw();
  }

  draw() {
    const { scene, frame, part } = this;
    this.picture?.show(frame, this.cursor);
    if (!this.last) return;
    part("scrub").value = frame;
    part("play").dataset.playing = this.playing;
    part("play").setAttribute("aria-label", this.playing ? "Pause" : "Play");
    const chapter = scene.chapters?.findLastIndex((first) => first <= frame);
    const step = scene.steps[Math.floor(frame)].toLocaleString("en");
    if (scene.chapters) part("chapter").value = chapter;
    part("clock").textContent = !scene.chapters ? `step ${step}` : step === "0" ? "untrained" : `trained ${step} steps`;
  }

  animate() {
    cancelAnimationFrame(this.request);
    let before;
    const tick = (now) => {
      if (this.playing) {
        const seconds = Math.min((now - (before ?? now)) / 1000, 0.25);
        this.frame = Math.min(this.frame + seconds * this.scene.rate * this.part("speed").value, this.last);
        this.playing = this.frame < this.last;
      }
      before = now;
      this.draw();
      if (this.playing || now - this.view.match?.movedAt < 800) this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  seek(frame, playing = false) {
    [this.frame, this.playing] = [clamp(frame, 0, this.last), playing];
    this.animate();
  }

  toggle() {
    this.seek(this.frame >= this.last ? 0 : this.frame, !this.playing);
  }

  stepBy(frames) {
    this.seek(Math.floor(this.frame) + frames);
  }

  changeSpeed(by) {
    const menu = this.part("speed");
    menu.selectedIndex = clamp(menu.selectedIndex + by, 0, menu.length - 1);
  }

  move(action) {
    this.view.match.play(action);
    Object.assign(this.root.dataset, { moves: this.view.match.moves, score: this.view.match.score.join(":") });
    this.animate();
  }

  turn(across, down) {
    this.view.yaw += across / 120;
    this.view.pitch = clamp(this.view.pitch + down / 120, 0.05, 1.2);
    this.picture.repaint();
    this.draw();
  }

  wireButtons() {
    const part = this.part;
    part("play").onclick = () => this.toggle();
    part("restart").onclick = () => this.seek(0, true);
    part("back").onclick = () => this.stepBy(-1);
    part("forward").onclick = () => this.stepBy(1);
    part("scrub").oninput = (event) => this.seek(+event.target.value);
    part("chapter").oninput = (event) => this.seek(this.scene.chapters[event.target.value], true);
    part("image").onclick = () => saveAsSlide(this.scene, this.theme, this.view, this.frame);
    part("inspect").onclick = () => this.send({ panel: "inspect", step: this.scene.steps[Math.floor(this.frame)] });
    for (const button of this.root.querySelectorAll("[data-move]")) button.onclick = () => this.move(+button.dataset.move);
    // A button pressed with the mouse does not take the keys away from the picture.
    for (const button of this.root.querySelectorAll("button")) button.onmousedown = (event) => event.preventDefault();
  }

  wirePointer() {
    const stage = this.stage;
    const place = (event) => {
      const { left, top } = stage.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    const turnable = (at) => this.picture.panelAt(...at)?.spec.shape === "cube";
    let held;
    stage.onmousedown = (event) => {
      event.preventDefault();
      document.activeElement?.blur();
    };
    stage.onpointerdown = (event) => (held = { at: place(event), dragged: 0 });
    stage.onpointerleave = () => (held = undefined);
    stage.onpointermove = (event) => {
      const at = place(event);
      stage.style.cursor = this.send && this.picture.pick(...at) ? "pointer" : turnable(at) ? "grab" : "";
      if (!held) return;
      const [across, down] = [at[0] - held.at[0], at[1] - held.at[1]];
      held = { at, dragged: held.dragged + Math.hypot(across, down) };
      if (turnable(at)) this.turn(across, down);
    };
    stage.onpointerup = (event) => {
      if (held?.dragged < 6) this.click(place(event));
      held = undefined;
    };
    stage.onfocus = () => this.moveCursor(0, 0);
    stage.onblur = () => {
      this.cursor = undefined;
      this.draw();
    };
  }

  click(at) {
    const picked = this.picture.pick(...at);
    if (picked) this.send?.(picked);
  }

  moveCursor(across, down) {
    const { width, height } = this.picture;
    const [x, y] = this.cursor || [width / 4, height / 3];
    this.cursor = [clamp(x + across, 0, width), clamp(y + down, 0, height)];
    this.draw();
  }

  actionFor(event) {
    const { key, shiftKey } = event;
    const [target] = event.composedPath(); // `event.target` hides what is inside a shadow root
    if (target === this.stage && (key in ARROWS || key === "Enter")) {
      if (key === "Enter") return () => this.click(this.cursor);
      const [across, down] = ARROWS[key].map((part) => part * 16);
      return () => (shiftKey ? this.turn(across, down) : this.moveCursor(across, down));
    }
    if (target.closest?.(TAKES_KEYS)) return undefined;
    if (this.scene.duel) return DUEL_KEYS.includes(key) && (() => this.move(DUEL_KEYS.indexOf(key)));
    const stride = shiftKey ? Math.ceil(this.last / 20) : 1;
    const actions = {
      " ": () => this.toggle(),
      ArrowRight: () => this.stepBy(stride),
      ArrowLeft: () => this.stepBy(-stride),
      Home: () => this.seek(0, true),
      End: () => this.seek(this.last),
      "+": () => this.changeSpeed(1),
      "-": () => this.changeSpeed(-1),
    };
    return this.last > 0 && actions[key];
  }

  onKey(event) {
    const action = this.picture && !(event.ctrlKey || event.metaKey || event.altKey) && this.actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  stop() {
    cancelAnimationFrame(this.request);
    this.listening.abort();
    this.observer.disconnect();
  }
}

// Streamlit calls this again for new data or a new theme, so a player lives on its element.
export default function mount({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".marl-player");
  root.player ??= new Player(root);
  root.player.load(data, setTriggerValue && ((picked) => setTriggerValue("picked", picked)));
  return () => {
    root.player?.stop();
    root.player = undefined;
  };
}

// Playing against a frozen policy. Every move is looked up in tables that Python sent.

const anyOf = (items) => items[Math.floor(Math.random() * items.length)];

class Match {
  constructor(tables) {
    Object.assign(this, { tables, score: [0, 0], moves: 0, movedAt: 0, news: "your move" });
    this.state = anyOf(tables.starts);
    this.from = this.to = tables.cells.row(this.state);
  }

  // Another opponent can take over a match, but only on the same pitch.
  fits({ cells }) {
    const own = this.tables.cells;
    return cells.length === own.length && cells.every((part, i) => Object.is(part, own[i]));
  }

  opponentAction() {
    const chances = this.tables.policy.row(this.state);
    let luck = Math.random();
    const drawn = chances.findIndex((chance) => (luck -= chance) < 0);
    return drawn < 0 ? chances.indexOf(Math.max(...chances)) : drawn;
  }

  play(action) {
    const { outcomes, scorers, cells, scoredCells, starts, actions, chances } = this.tables;
    const entry = (this.opponentAction() * actions.length + action) * chances + Math.floor(Math.random() * chances);
    const [next, scorer] = [outcomes.row(this.state)[entry], scorers.row(this.state)[entry]];
    this.from = cells.row(this.state);
    this.to = (scorer < 0 ? cells : scoredCells).row(next);
    this.state = scorer < 0 ? next : anyOf(starts);
    this.news = ["your move", "it scores", "you score!"][scorer + 1];
    if (scorer >= 0) this.score[scorer] += 1;
    this.moves += 1;
    this.movedAt = performance.now();
  }

  get caption() {
    return `${this.tables.opponent} ${this.score[0]} : ${this.score[1]} You · ${this.news}`;
  }
}

class Duel extends Board {
  constructor(spec, box, pen, scene, view) {
    super(spec, box, pen, scene);
    this.view = view;
  }

  front(pen) {
    const match = this.view.match;
    const elapsed = performance.now() - match.movedAt;
    const to = elapsed > 700 ? match.tables.cells.row(match.state) : match.to;
    this.moment(pen, match.from, to, 0.5 + elapsed / 250, undefined, match.caption);
  }
}

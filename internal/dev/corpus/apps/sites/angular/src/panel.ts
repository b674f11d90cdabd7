import { Component, input, signal } from "@angular/core";

@Component({ selector: "app-panel", templateUrl: "./panel.html" })
export class Panel {
  label = input("");
  count = signal(0);

  save() {
    this.count.update((count) => count + 1); // PLANT
  }
}

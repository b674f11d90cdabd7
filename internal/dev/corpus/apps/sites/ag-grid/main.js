const ports = ["Dover", "Calais", "Ostend", "Bergen", "Cadiz"];
const names = ["Albatross", "Petrel", "Gannet", "Tern", "Skua", "Fulmar", "Puffin"];
const grid = agGrid.createGrid(document.getElementById("grid"), {
  rowData: Array.from({ length: 200 }, (_, i) => ({
    ship: `${names[i % names.length]} ${100 + i}`,
    port: ports[(i * 3) % ports.length],
    tonnes: 1000 + ((i * 7919) % 9000),
    insured: i % 3 > 0,
    captain: `Captain ${500 + i}`,
  })),
  columnDefs: [
    { field: "ship", pinned: "left", floatingFilter: true },
    { field: "port", cellEditor: "agSelectCellEditor", cellEditorParams: { values: ports } },
    { field: "tonnes", floatingFilter: true },
    { field: "insured" },
    { field: "captain" },
  ],
  defaultColDef: { editable: true, filter: true },
  rowSelection: { mode: "multiRow" },
  pagination: true,
  paginationPageSize: 20,
});
document.getElementById("search").addEventListener("input", (event) => grid.setGridOption("quickFilterText", event.target.value));
document.getElementById("remove").addEventListener("click", () => grid.applyTransaction({ remove: grid.getSelectedRows() }));

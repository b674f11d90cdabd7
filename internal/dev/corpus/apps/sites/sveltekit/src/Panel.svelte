<script>
  let { label } = $props();
  let count = $state(0);
  function save() {
    count++; // PLANT
  }
</script>

<h1>Heading v0</h1>
<button onclick={save}>Save</button>
<p>{label}: {count}</p>

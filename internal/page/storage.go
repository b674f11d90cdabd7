package page

// StorageArea names a web storage as JavaScript does.
type StorageArea string

// The values of StorageArea.
const (
	LocalStorage   StorageArea = "localStorage"
	SessionStorage StorageArea = "sessionStorage"
)

// StorageItem is one entry of a web storage.
type StorageItem struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

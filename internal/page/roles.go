package page

import "strings"

// The roles that an element can have, separated by spaces. Each of the StructureRoles gets a line of its own in the tree.
const (
	ControlRoles   = "button link textbox searchbox checkbox radio switch combobox listbox option menuitem menuitemcheckbox menuitemradio slider spinbutton tab treeitem"
	CellRoles      = "cell gridcell columnheader rowheader"
	StructureRoles = "alert alertdialog article banner complementary contentinfo dialog feed figure form grid group heading iframe img list listitem log main menu menubar meter navigation progressbar radiogroup region row search status table tablist tabpanel timer toolbar tooltip tree treegrid canvas video audio"
	OtherRoles     = "application blockquote caption code definition deletion document emphasis generic insertion marquee math note paragraph rowgroup scrollbar separator strong subscript superscript term time"
)

// Roles lists every role that a Selector can match.
func Roles() []string {
	return strings.Fields(ControlRoles + " " + CellRoles + " " + StructureRoles + " " + OtherRoles)
}


"serve
	
xNoOp
CFLAGS ?= -O2

ft: ft.c
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ ft.c -lm

clean:
	rm -f ft

.PHONY: clean

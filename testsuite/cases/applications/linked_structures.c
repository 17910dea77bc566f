// Loops that search a tree and walk hash chains, which the host changes in between.
// expect: all
#include "show.h"

#include <stdlib.h>

enum { BUCKETS = 31, QUERIES = 400 };

typedef struct Node {
    int key, hits;
    struct Node *child[2], *next;
} Node;

static Node *root, *bucket[BUCKETS];

static void insert(int key) {
    Node **link = &root;
    while (*link) link = &(*link)->child[key > (*link)->key];
    *link = calloc(1, sizeof(Node));
    (*link)->key = key;
    (*link)->next = bucket[key % BUCKETS];
    bucket[key % BUCKETS] = *link;
}

static const Node *find(const Node *node, int key) {
    while (node && node->key != key) node = node->child[key > node->key];
    return node;
}

int main(void) {
    int answer[QUERIES];
    for (int round = 0; round < 3; round++) {
        for (int i = 60 * round; i < 60 * (round + 1); i++) insert((i * 149 + 200) % 401);
#pragma omp parallel for
        for (int b = 0; b < BUCKETS; b++) {
            int place = 1;
            for (Node *node = bucket[b]; node != NULL; node = node->next) node->hits += place++;
        }
        root->hits += 1000;
#pragma omp parallel for
        for (int key = 0; key < QUERIES; key++) {
            const Node *node = find(root, key);
            answer[key] = !node ? -1 : node == root ? -node->hits : node->hits;
        }
        SHOW("answers", answer);
        printf("the head of chain 3 has %d\n", bucket[3] ? bucket[3]->hits : -1);
    }
    return 0;
}

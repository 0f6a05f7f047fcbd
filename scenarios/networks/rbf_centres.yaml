title: z = cos(3x) sin(2y) on 121 points, under each way of choosing centres
data:
  grid: {x: {from: -1, to: 1, count: 11}, y: {from: -1, to: 1, count: 11}}
  equations: z = cos(3*x) * sin(2*y)
test: # between the training points
  grid: {x: {from: -0.9, to: 0.9, count: 10}, y: {from: -0.9, to: 0.9, count: 10}}
  equations: z = cos(3*x) * sin(2*y)
network: rbf
validation: 0 # all 121 points train
search: [2, 8, 20, 40]
variants:
  random: {network: {centres: random}}
  kmeans: {network: {centres: kmeans}}
  online_kmeans: {network: {centres: online_kmeans}}
  fuzzy_cmeans: {network: {centres: fuzzy_cmeans}}
  fuzzy_minmax: {network: {centres: fuzzy_minmax}}
  subtractive: {network: {centres: subtractive}}
  mountain: {network: {centres: mountain}}
  ols: {network: {centres: ols}}
  grow: {network: {centres: grow}}
  all: {network: {centres: all}, search: []}
require:
  - kmeans_hidden_2.test.rmse > 0.3 # two units cannot make six hills and hollows
  - kmeans_hidden_8.test.rmse < kmeans_hidden_2.test.rmse
  - ols_hidden_8.test.rmse < random_hidden_8.test.rmse
  - random_hidden_40.test.rmse < 0.03
  - kmeans_hidden_40.test.rmse < 0.03
  - online_kmeans_hidden_40.test.rmse < 0.03
  - fuzzy_cmeans_hidden_40.test.rmse < 0.03
  - fuzzy_minmax_hidden_40.test.rmse < 0.03
  - subtractive_hidden_40.test.rmse < 0.03
  - mountain_hidden_40.test.rmse < 0.03
  - ols_hidden_40.test.rmse < 0.03
  - grow_hidden_40.test.rmse < 0.03
  - all.test.rmse < 0.03
